package dev.headway.dist;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.Source;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The rules between the modules. They are here because this module is built last. Each rule is
 * first shown code that breaks it, so that none passes for looking at nothing.
 */
class ArchitectureTest {
  private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  private static final String LAB = "benchmarks";

  /**
   * The two classes that give the real clock to the rest of the DataNode, and two that decide
   * nothing by it: one speaks to Hadoop in Hadoop's time, and one dates files and waits for them.
   */
  private static final String CLOCK_KEEPERS =
      ".*\\.(hooks\\.Node(Hooks)?|disk\\.HadoopIoStats|admin\\.OrderStore)";

  private static final String REAL_CLOCK =
      "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)|java\\.time\\.(\\w+\\.now|Clock\\.system\\w*)"
          + "|org\\.apache\\.hadoop\\.util\\.Time\\.(now|monotonicNow\\w*)";

  private static JavaClasses built;

  /** A second checkout, for the code that breaks a rule. */
  @TempDir private Path other;

  /** A class of that checkout. Its name begins after {@code dev.headway.}. */
  private record Offender(String folder, String name, String body) {}

  @BeforeAll
  static void importEveryModuleWithCode() throws IOException {
    List<Path> folders =
        Pattern.compile("<module>(.+)</module>")
            .matcher(Files.readString(CHECKOUT.resolve("pom.xml")))
            .results()
            .map(module -> CHECKOUT.resolve(module.group(1)))
            .filter(module -> Files.exists(module.resolve("src/main/java")))
            .map(module -> module.resolve("target/classes"))
            .toList();
    assertThat(folders).allSatisfy(folder -> assertThat(folder).isNotEmptyDirectory());
    built = new ClassFileImporter().importPaths(folders);
  }

  @Test
  void packagesHaveNoCycle() throws IOException {
    check(
        slices().matching("dev.headway.(**)").should().beFreeOfCycles(),
        new Offender("command", "a.A", "dev.headway.a.b.B b;"),
        new Offender("command", "a.b.B", "dev.headway.a.A a;"));
  }

  @Test
  void topLevelFoldersHaveNoCycle() throws IOException {
    SliceAssignment folders =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return folderOf(type).map(SliceIdentifier::of).orElse(SliceIdentifier.ignore());
          }

          @Override
          public String getDescription() {
            return "top-level folders";
          }
        };
    check(
        slices().assignedFrom(folders).should().beFreeOfCycles(),
        new Offender("one/first", "a.A", "dev.headway.b.B b;"),
        new Offender("two", "b.B", "dev.headway.c.C c;"),
        new Offender("one/second", "c.C", ""));
  }

  @Test
  void noPackageIsSplitOverFolders() throws IOException {
    DescribedPredicate<JavaClass> withItsPackage =
        describe(
            "in the one folder of their package",
            type ->
                type.getPackage().getClasses().stream()
                    .allMatch(sibling -> folderOf(sibling).equals(folderOf(type))));
    check(
        classes().should(be(withItsPackage)),
        new Offender("one", "a.A", ""),
        new Offender("two", "a.B", ""));
  }

  @Test
  void nothingInTheOperatorsPackageNeedsTheLab() throws IOException {
    check(
        noClasses().that(outside(LAB)).should().dependOnClassesThat(inside(LAB)),
        new Offender("command", "cli.A", "dev.headway.cluster.B b;"),
        new Offender(LAB, "cluster.B", ""));
  }

  @Test
  void theCommandNeedsNoneOfTheLabsLibraries() throws IOException {
    check(
        noClasses()
            .that(inside("command"))
            .should()
            .dependOnClassesThat()
            .haveNameMatching("site\\.ycsb\\..*|org\\.apache\\.hadoop\\.(hbase|yarn|mapred).*"),
        new Offender("command", "cli.A", "org.apache.hadoop.hbase.TableName name;"));
  }

  @Test
  void nothingInADaemonKnowsTheCommandOrJna() throws IOException {
    check(
        noClasses()
            .that(outside(LAB, "command"))
            .should()
            .dependOnClassesThat(
                inside("command").or(JavaClass.Predicates.resideInAPackage("com.sun.jna.."))),
        new Offender("common", "status.A", "com.sun.jna.Pointer pointer;"));
  }

  @Test
  void theCoreHasNoHadoopAndNoIo() throws IOException {
    check(
        classes()
            .that(inside("bid-agent"))
            .should()
            .onlyDependOnClassesThat()
            .resideInAnyPackage(
                "dev.headway.core..",
                "java.lang",
                "java.lang.invoke",
                "java.time",
                "java.util",
                "java.util.function",
                "java.util.concurrent",
                "java.util.concurrent.atomic",
                "org.jspecify.."),
        new Offender("bid-agent", "core.A", "java.io.File file;"));
  }

  @Test
  void theCoreHasNoClockAndNoThreads() throws IOException {
    check(
        noClasses()
            .that(inside("bid-agent"))
            .should()
            .dependOnClassesThat()
            .haveNameMatching(
                "java\\.lang\\.(System|Thread|Runtime)|java\\.time\\.(?!Duration).*"
                    + "|java\\.util\\.(Timer|Date|concurrent\\.(?!TimeUnit|ConcurrentHashMap|atomic\\.).*)"),
        new Offender("bid-agent", "core.A", "long now = System.nanoTime();"));
  }

  @Test
  void theDataNodeIsGivenItsClock() throws IOException {
    DescribedPredicate<JavaAccess<?>> realClock =
        describe(
            "it is the real clock",
            access ->
                (access.getTargetOwner().getName() + "." + access.getName()).matches(REAL_CLOCK));
    check(
        noClasses()
            .that()
            .resideInAPackage("dev.headway.datanode..")
            .and()
            .haveNameNotMatching(CLOCK_KEEPERS)
            .should()
            .accessTargetWhere(realClock),
        new Offender(
            "hdfs-pbs",
            "datanode.read.A",
            "java.util.function.LongSupplier clock = System::nanoTime;"));
  }

  @Test
  void aDataNodesStateIsNeverStatic() throws IOException {
    check(
        noFields()
            .that()
            .areDeclaredInClassesThat()
            .resideInAnyPackage("dev.headway.datanode..", "dev.headway.core..")
            .and()
            .areStatic()
            .should()
            .notBeFinal()
            .orShould()
            .haveRawType("dev.headway.datanode.hooks.Node")
            .orShould()
            .haveRawType(Map.class),
        new Offender("hdfs-pbs", "datanode.A", "static int count;"));
  }

  @Test
  void theNativeBindingNeedsOnlyTheJdk() throws IOException {
    check(
        classes()
            .that(inside("native"))
            .should()
            .onlyDependOnClassesThat()
            .resideInAnyPackage("dev.headway.disk..", "java..", "org.jspecify.."),
        new Offender("native", "disk.A", "org.apache.hadoop.fs.Path path;"));
  }

  @Test
  void onlyThePlugInTheAgentAndTheLabKnowYarn() throws IOException {
    check(
        noClasses()
            .that(outside(LAB, "agent"))
            .and()
            .resideOutsideOfPackage("dev.headway.yarn")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("dev.headway.yarn", "org.apache.hadoop.yarn.."),
        new Offender("common", "jobs.A", "org.apache.hadoop.yarn.api.records.NodeId id;"));
  }

  @Test
  void onlyTheAgentPatches() throws IOException {
    check(
        noClasses()
            .that(outside("agent"))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("dev.headway.agent..", "net.bytebuddy.."),
        new Offender("common", "jobs.A", "dev.headway.agent.B b;"),
        new Offender("agent", "agent.B", ""));
  }

  @Test
  void theScopeCanLiveOnTheBootstrapPath() throws IOException {
    check(
        classes()
            .that()
            .haveSimpleName("ScopeStack")
            .should()
            .onlyDependOnClassesThat()
            .resideInAnyPackage("java..", "org.jspecify.."),
        new Offender("client", "client.ScopeStack", "org.apache.hadoop.fs.Path path;"));
  }

  /** The rule has to fail on the offenders, and to hold for the checkout. */
  private void check(ArchRule rule, Offender... offenders) throws IOException {
    assertThat(rule.evaluate(compile(offenders)).hasViolation()).as("it can fail").isTrue();
    rule.check(built);
  }

  /** Each class file lands beside its source, and so in its folder. */
  private JavaClasses compile(Offender... offenders) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none"));
    for (Offender offender : offenders) {
      String name = "dev.headway." + offender.name();
      int dot = name.lastIndexOf('.');
      String source =
          "package %s; public class %s { %s }"
              .formatted(name.substring(0, dot), name.substring(dot + 1), offender.body());
      Path file = other.resolve(offender.folder()).resolve(name.replace('.', '/') + ".java");
      Files.createDirectories(file.getParent());
      arguments.add(Files.writeString(file, source).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return new ClassFileImporter().importPath(other);
  }

  private DescribedPredicate<JavaClass> inside(String... folders) {
    return describe(
        "are in " + String.join(" or ", folders),
        type -> folderOf(type).filter(List.of(folders)::contains).isPresent());
  }

  private DescribedPredicate<JavaClass> outside(String... folders) {
    return DescribedPredicate.not(inside(folders));
  }

  /** The top-level folder whose build made the class; empty for a library's. */
  private Optional<String> folderOf(JavaClass type) {
    return type.getBaseComponentType().getSource().stream()
        .map(Source::getUri)
        .filter(uri -> uri.getScheme().equals("file"))
        .map(Path::of)
        .flatMap(
            file ->
                Stream.of(other, CHECKOUT)
                    .filter(file::startsWith)
                    .map(root -> root.relativize(file).getName(0).toString()))
        .findFirst();
  }
}
