MVN := mvn -B -ntp
HEADWAY := dist/target/headway/bin/headway
# $(ITS) MODULE CLASSES [OPTION...] runs integration tests, and fails if one of the classes ran none.
ITS := MVN='$(MVN)' scripts/run-its
OWN_NETWORK := benchmarks/src/test/own-network/bin/java

.PHONY: demo test lint format build dist test-dist bench clean

demo: build
	$(HEADWAY) demo $(ARGS)

test: lint
	@# Tests download Debian's current Prometheus and kernel, which stale lists would not find.
	-[ "$$(id -u)" != 0 ] || apt-get update -qq
	prometheus="$$(scripts/prometheus-folder)" && PROMETHEUS_FOLDER="$$prometheus" \
	  JAVA8_HOME="$$(scripts/java-home 8)" $(MVN) verify
	$(MAKE) -C native qemu-test

lint:
	scripts/install-packages build test
	$(MVN) -q spotless:check checkstyle:check
	$(MAKE) -C native lint
	$(MAKE) -C benchmarks/drive lint
	shellcheck .ci/run scripts/* yarn/src/test/qemu/guest.sh $(OWN_NETWORK)
	shellcheck -x $$(grep -rlE '^#(!| shellcheck shell)' dist/src docker/test \
	  benchmarks/src/main/resources command/src/main/resources)

format:
	$(MVN) -q spotless:apply
	clang-format -i $(wildcard native/src/*/c/*.[ch])
	$(MAKE) -C benchmarks/drive format

build:
	scripts/install-packages build
	$(MVN) -q -DskipTests package

# The folders go first, since Maven would leave an earlier build's jars in them.
dist:
	scripts/install-packages dist
	rm -rf dist/target/headway benchmarks/target/cluster command/target/hadoop
	$(MAKE) build
	dist/src/main/packaging/build-packages dist/target

# The packages, used as an operator would. These need root.
DIST_TESTS := $(addprefix test-,packages udev-rules install-guide jsvc libraries tarball git-url)
.PHONY: $(DIST_TESTS) test-platforms

test-dist: $(DIST_TESTS) test-platforms

$(DIST_TESTS): test-%: dist
	scripts/install-packages dist-test
	dist/src/test/packages/$*.sh

test-platforms:
	scripts/install-packages dist dist-test
	$(MAKE) build
	$(MAKE) -C native platform-test
	$(MAKE) -C benchmarks/drive platform-test

# fio on each kind of modelled drive, against the model's own figures. It needs root and a quiet machine.
.PHONY: test-drives
test-drives: build
	scripts/install-packages drives
	$(ITS) benchmarks FioIT -Dslow.drives=true

# Records a real job on the modelled drive. It needs root.
.PHONY: test-record
test-record: build
	$(ITS) benchmarks RecordingIT

# The scenario interference: every job and workload, its failures, and --conf. It needs root.
.PHONY: test-interference
test-interference: build
	$(ITS) dist InterferenceIT,GivenClusterIT -Dslow.interference=true

# All tests of placement, with the slow ones: the Mover, and changes and kills during a move.
.PHONY: test-moves
test-moves: build
	$(ITS) agent PlacementIT,PlacementRulesIT,KilledMoveIT -Dslow.moves=true

# Every read path on the modelled drive, and reads that outwait their clients. It needs root.
.PHONY: test-reads
test-reads: build
	$(ITS) benchmarks WaitingReadsIT,ReadPathsIT -Dslow.reads=true

# HBase's marks and tenants with Kerberos.
.PHONY: test-hbase-secure
test-hbase-secure: build
	$(ITS) agent SecureHBaseIT -Dslow.kerberos=true

# Apache's own tests with the agent on. ONLY='TestHFlush|wal' picks classes.
.PHONY: test-apache
test-apache:
	scripts/install-packages build
	$(MVN) -pl agent -am -P apache-tests -DskipTests package
	$(ITS) agent ApacheIT -P apache-tests -Dapache.tests='$(or $(ONLY),.)'

# Other releases of Hadoop, HBase and Java, the shaded clients, a second agent, and the command on
# Java 25. ONLY picks cases.
.PHONY: test-versions
test-versions: build
	scripts/test-versions '$(or $(ONLY),.)'

# Kills a real DataNode that has a sync journal, and cuts its modelled drives' power. It needs root.
.PHONY: test-journal
test-journal: build
	$(ITS) dist 'PowerCutIT,CalibrateIT#findsTheWindows*' -Djournal.rounds=$(or $(ROUNDS),6)

# Random work, kills and power cuts on three DataNodes, with every byte checked. It needs root.
# STOCK=true runs it without the agent, which shows that it asks for no more than stock keeps.
.PHONY: test-mix
test-mix: build
	$(ITS) dist RandomMixIT -Dmix.endings=$(or $(ENDINGS),200) -Dmix.seed=$(or $(SEED),1) \
	  -Dmix.stock=$(or $(STOCK),false) -Dit.limit.seconds=0

# `headway cluster` in containers, and as local processes. They need root. BASE_IMAGE names a base.
.PHONY: test-docker test-cluster
test-docker: build
	scripts/install-packages docker-test
	docker/test/docker.sh

test-cluster: build
	scripts/install-packages docker-test
	docker/test/local.sh

# set, throttle and mode with Kerberos and an HA pair, and queues' shares on headway cluster.
.PHONY: test-policy
test-policy: build
	$(ITS) dist SecurePolicyIT -Dslow.policy=true
	scripts/install-packages docker-test
	docker/test/shares.sh

# Faults and overload on three real DataNodes, and a run that looks for leaks. Both need root.
# SEED=2 gives other data and requests, ONLY=RawFaultsIT one class, and MINUTES=600 a longer soak.
FAULT_OPTIONS = -Dit.limit.seconds=0 -Dfaults.seed=$(or $(SEED),1)
.PHONY: test-faults soak
test-faults: build
	scripts/install-packages faults
	REAL_JAVA="$${JAVA_HOME:+$$JAVA_HOME/bin/}java" $(ITS) benchmarks \
	  '**/faults/$(or $(ONLY),*IT),!SoakIT,!SlowDisksIT' $(FAULT_OPTIONS) -Djvm=$(CURDIR)/$(OWN_NETWORK)

# High reads round drives that slow down and freeze. It needs root. The test's own JVM has the agent.
.PHONY: test-slow-disks
test-slow-disks: build
	native="$$(scripts/libhadoop-folder)" && $(ITS) benchmarks SlowDisksIT $(FAULT_OPTIONS) \
	  -Dit.options="-javaagent:$(CURDIR)/agent/target/headway-agent.jar -Djava.library.path=$$native"

soak: build
	$(ITS) benchmarks SoakIT $(FAULT_OPTIONS) -Dsoak.minutes=$(or $(MINUTES),20)

# Coverage-guided fuzzing of our parsers, for FUZZ_SECONDS each.
.PHONY: fuzz
fuzz: build
	scripts/install-packages fuzz
	scripts/fuzz $(or $(FUZZ_SECONDS),60)

# Spark and the jobs for it, in benchmarks/spark/target. No package has them.
.PHONY: spark
spark:
	$(MVN) -q -f benchmarks/spark/pom.xml spotless:check checkstyle:check package

# Shortest job first on real YARN: two nodes, crashes and Spark. It needs root.
.PHONY: test-jobs test-cgroup2
test-jobs: build spark
	$(ITS) benchmarks 'YarnIT,ContainerAgentIT,ShortestJob*IT'
	$(ITS) agent LocalIoIT -Dslow.kills=true

# Times status against a thousand mock nodes. It needs a quiet machine.
.PHONY: test-fleet
test-fleet: build
	$(ITS) dist FleetIT -Dslow.fleet=true

# A job's identity, on HDFS and YARN with Kerberos.
.PHONY: test-identity
test-identity: build
	$(ITS) dist SecureJobsIT -Dslow.identity=true

# The plug-in's throttling under cgroup v2, in Debian's kernel under QEMU.
test-cgroup2:
	scripts/install-packages build test
	$(MVN) -q -pl yarn -am test-compile dependency:build-classpath \
	  -Dmdep.outputFile=target/test-classpath
	cd native && src/test/qemu/run.sh "$$(dirname "$$(dirname "$$(realpath "$$(command -v javac)")")")" \
	  ../yarn/src/test/qemu/guest.sh

# Every arm at full length. Nothing else should run on the machine meanwhile.
bench: build
	$(HEADWAY) bench priority --out out/priority $(ARGS)

# Runs docs/results/plan.txt, and writes the pages' figures from the results. It needs root, and nothing
# else should run meanwhile. ONLY=priority,parity picks scenarios or entries.
FIGURES = "$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -Dheadway.command=$(HEADWAY) \
  -cp 'dist/target/headway/lib/*:dist/target/headway/lib/lab/*:dist/target/headway/cluster/*' \
  dev.headway.bench.figures.Figures
.PHONY: figures redraw-figures
figures: build spark
	native="$$(scripts/libhadoop-folder)" && JAVA_LIBRARY_PATH="$$native" \
	  HEADWAY_SPARK=$(CURDIR)/benchmarks/spark/target exec $(FIGURES) '$(or $(ONLY),*)'

# The same pages from the stored results, with no run.
redraw-figures: build
	$(FIGURES)

# Cached short-circuit preads, with the agent and without. It needs root, for a second user.
.PHONY: bench-short-circuit
bench-short-circuit: build
	$(ITS) agent ShortCircuitBenchmark
	cat agent/target/short-circuit.txt

# The time of one scheduling decision, by JMH.
.PHONY: bench-decision
bench-decision:
	scripts/install-packages build
	$(MVN) -q -pl bid-agent test-compile exec:exec@jmh

clean:
	$(MVN) -q clean
