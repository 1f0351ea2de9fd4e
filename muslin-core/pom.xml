<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>muslin</groupId>
    <artifactId>muslin-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>muslin</artifactId>
  <name>Muslin library</name>

  <properties>
    <!-- Where scripts/build has left the shim. -->
    <shim.directory>${project.basedir}/../target/dist/lib</shim.directory>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- With these the jar alone can start native programs. -->
      <resource>
        <directory>${shim.directory}</directory>
        <targetPath>META-INF/muslin/${os.arch}</targetPath>
        <includes>
          <include>libmuslin.so</include>
        </includes>
      </resource>
      <resource>
        <directory>${project.basedir}/..</directory>
        <targetPath>META-INF/muslin</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>muslin</include>
          <include>scripts/mpi.sh</include>
          <include>scripts/toolchain.sh</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
