<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.warpsim</groupId>
    <artifactId>sim-runtime-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sim-files</artifactId>
  <name>warpsim sim-files</name>
  <description>JSON, NumPy and CSV files, safe writes, and the compiler toolchain.</description>

  <properties>
    <module.name>io.github.warpsim.files</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.warpsim</groupId>
      <artifactId>sim-ptx</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.warpsim</groupId>
      <artifactId>sim-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jdk8</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>net.fornwall</groupId>
      <artifactId>jelf</artifactId>
    </dependency>
  </dependencies>
</project>
