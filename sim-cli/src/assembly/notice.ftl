# Third-party software

Beside warpsim's own `sim-*.jar`, `lib/` holds these libraries, each unmodified and under its own licence.

| file in `lib/` | artifact | licence |
|---|---|---|
<#list dependencyMap as entry>
<#assign library = entry.getKey()>
| `${library.artifactId}.jar` | ${library.groupId}:${library.artifactId}:${library.version} | ${entry.getValue()?join(", ")} |
</#list>

The text of the Apache License 2.0 is `LICENSE`, in the folder above. A library's own notices are under `META-INF/` in its jar,
and so is uPlot's licence. The terms of the other libraries are in this folder:

| library | copyright | terms |
|---|---|---|
| JFreeChart | David Gilbert and Contributors | `jfreechart-LICENSE.txt`. Its source is `jfreechart-sources.jar` |
| ASM | 2000-2011 INRIA, France Telecom | at the head of each file in `asm-sources.jar` |
| JElf | Fredrik Fornwall | `jelf-LICENSE.txt` |

warpsim draws charts with JFreeChart, which it loads from `lib/jfreechart.jar` as it runs. You may replace that file with
a version of your own.
