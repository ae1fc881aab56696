<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>headway-command</artifactId>
  <description>The operator's headway command: status, top, mode, set, throttle, explain, doctor, calibrate and drain</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <!-- drain and doctor read the sync journal by the DataNode's own code. -->
      <groupId>dev.headway</groupId>
      <artifactId>headway-datanode</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal-jni</artifactId>
      <version>3.30.6</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
    </dependency>
    <!-- Provided, since only the part that is listed below is shipped. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
        <executions>
          <execution>
            <!-- For the tests of the assembled folder. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/SiteXml.class</include>
                <include>**/MockNodes.class</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- What the commands load of Hadoop, also with Kerberos, TLS and several NameNodes.
                 The integration tests in dist run them on these jars alone. -->
            <id>hadoop-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/hadoop</outputDirectory>
              <includeScope>compile</includeScope>
              <includeArtifactIds>
                hadoop-auth, hadoop-common, hadoop-hdfs, hadoop-hdfs-client, hadoop-shaded-guava,
                hadoop-shaded-protobuf_3_25, commons-cli, commons-codec, commons-collections4,
                commons-compress, commons-configuration2, commons-io, commons-lang3, commons-logging,
                commons-net, commons-text, dnsjava, httpclient, httpcore, jackson-annotations,
                jackson-core, jackson-databind, javax.servlet-api, kerb-core, kerb-crypto, kerb-util,
                kerby-asn1, kerby-util, re2j, reload4j, slf4j-api, slf4j-reload4j, stax2-api,
                woodstox-core
              </includeArtifactIds>
              <silent>true</silent>
            </configuration>
          </execution>
          <execution>
            <!-- The first release whose log-in works on Java 23 and later. Only they load these. -->
            <id>java23-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/java23</outputDirectory>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <silent>true</silent>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.hadoop</groupId>
                  <artifactId>hadoop-common</artifactId>
                  <version>3.4.3</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.apache.hadoop</groupId>
                  <artifactId>hadoop-auth</artifactId>
                  <version>3.4.3</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
