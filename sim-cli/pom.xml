<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.warpsim</groupId>
    <artifactId>warpsim-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sim-cli</artifactId>
  <description>The warpsim command and its renderings of a report.</description>

  <properties>
    <module.name>io.github.warpsim.cli</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.warpsim</groupId>
      <artifactId>sim-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.warpsim</groupId>
      <artifactId>sim-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.warpsim</groupId>
      <artifactId>sim-analytic</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.warpsim</groupId>
      <artifactId>sim-plugin-cuda</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.spullara.mustache.java</groupId>
      <artifactId>compiler</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jfree</groupId>
      <artifactId>jfreechart</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.xmlgraphics</groupId>
      <artifactId>batik-svggen</artifactId>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
