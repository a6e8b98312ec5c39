<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">

<!-- What neither the formatter nor Error Prone checks: size, names, documentation and manners. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>

  <module name="FileLength">
    <property name="max" value="450"/>
  </module>
  <module name="JavadocPackage"/>
  <module name="SuppressionSingleFilter">
    <property name="files" value="[/\\]src[/\\]test[/\\]"/>
    <property name="checks" value="JavadocPackage|MissingJavadocType"/>
  </module>
  <module name="SuppressWarningsFilter"/>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <module name="MethodLength">
      <property name="max" value="80"/>
      <property name="countEmpty" value="false"/>
    </module>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>

    <module name="PackageName"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>

    <module name="MissingJavadocType"/>
    <module name="InvalidJavadocPosition"/>
    <module name="TodoComment">
      <property name="format" value="\b(TODO|FIXME|XXX)\b"/>
    </module>

    <module name="AvoidStarImport"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>
  </module>
</module>
