<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.warpsim</groupId>
  <artifactId>sim-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of all warpsim artifacts, and of nothing else.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <!-- The build's parent inherits this list, so it is written once. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-ptx</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-memory</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-cache</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-analytic</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-plugin-cuda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-plugin-ascend</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.warpsim</groupId>
        <artifactId>sim-plugin-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
