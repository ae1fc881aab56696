#!/usr/bin/env bash
# `mvn install` gives the client libraries with sources and Javadoc, and a new project compiles the
# documented Java examples against them. The user's own Maven repository is only read.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# The lines of a page's fenced blocks of one language, each block in a method of its own if Java.
blocks() {
  awk -v language="$1" '
    /^ *```/ {
      if (inside && language == "java") print "}"
      inside = !inside && $1 == "```" language
      if (inside && language == "java") print "void example" NR "() throws Exception {"
      next
    }
    inside' "${@:2}"
}

make_scratch
repository=$scratch/repository
cp -R --reflink=auto "$HOME/.m2/repository" "$repository"
rm -rf "$repository/dev/headway"
maven=(mvn -B -q "-Dmaven.repo.local=$repository")
(cd "$checkout" && "${maven[@]}" -DskipTests install)

for library in client:PriorityScope hbase:Priorities; do
  folder=$repository/dev/headway/headway-${library%:*}
  jar tf "$folder"/*/*-sources.jar | grep "/${library#*:}.java" || fail "no sources for $library"
  jar tf "$folder"/*/*-javadoc.jar | grep "/${library#*:}.html" || fail "no Javadoc for $library"
done

cp -R "$tests/new-project" "$scratch"
cd "$scratch/new-project"
blocks xml "$checkout/docs/install.md" >dependencies
blocks java "$checkout"/{README.md,docs/marking-requests.md} >examples
sed -i '/<dependencies>/r dependencies' pom.xml
mkdir -p src/main/java
sed '/The examples go here/r examples' Examples.java.in >src/main/java/Examples.java
"${maven[@]}" compile
count=$(javap -cp target/classes Examples | grep -c ' example') || fail "there are no examples"
passed "a new project compiled $count examples against the installed libraries"
