package dev.headway.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules between the modules. They are here because this module is built last. */
class ArchitectureTest {
  private static final JavaClasses INSTALLED =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPaths(
              Stream.of(
                      "native",
                      "bid-agent",
                      "yarn",
                      "client",
                      "common",
                      "hdfs-pbs/datanode",
                      "agent",
                      "hbase-priority")
                  .map(module -> Path.of("..", module, "target", "classes"))
                  .toList());

  @Test
  void theCoreHasNoHadoopThreadsOrIo() {
    classes()
        .that()
        .resideInAPackage("dev.headway.core..")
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
            "org.jspecify..")
        .check(INSTALLED);
    noClasses()
        .that()
        .resideInAPackage("dev.headway.core..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.lang\\.(System|Thread|Runtime)|java\\.time\\.(?!Duration).*"
                + "|java\\.util\\.(Timer|Date|concurrent\\.(?!TimeUnit|ConcurrentHashMap|atomic\\.).*)")
        .check(INSTALLED);
  }

  @Test
  void theNativeBindingNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("dev.headway.disk..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.headway.disk..", "java..", "org.jspecify..")
        .check(INSTALLED);
  }

  @Test
  void onlyThePlugInKnowsYarn() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.headway.yarn")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.headway.yarn", "org.apache.hadoop.yarn..")
        .check(INSTALLED);
  }

  @Test
  void nothingInstalledOnAServerKnowsTheBenchmarksOrJna() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.headway.bench..", "dev.headway.cli..", "com.sun.jna..")
        .check(INSTALLED);
  }

  @Test
  void theLabsPackagesHaveNoCycle() {
    slices()
        .matching("dev.headway.(**)")
        .should()
        .beFreeOfCycles()
        .check(
            new ClassFileImporter().importPath(Path.of("..", "benchmarks", "target", "classes")));
  }

  @Test
  void onlyTheAgentPatches() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.headway.agent..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.headway.agent..", "net.bytebuddy..")
        .check(INSTALLED);
  }

  @Test
  void theScopeCanLiveOnTheBootstrapPath() {
    classes()
        .that()
        .haveSimpleName("ScopeStack")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("java..", "org.jspecify..")
        .check(INSTALLED);
  }

  @Test
  void aDataNodesStateIsNeverStatic() {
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
        .haveRawType(java.util.Map.class)
        .check(INSTALLED);
  }
}
