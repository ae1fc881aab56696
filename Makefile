MVN := mvn -B -ntp
HEADWAY := dist/target/headway/bin/headway

.PHONY: demo test lint format dist bench clean

demo: dist
	$(HEADWAY) demo $(ARGS)

test: lint
	JAVA8_HOME="$$(scripts/java8-home)" $(MVN) verify
	@# The QEMU test downloads Debian's current kernel, which stale lists would not find.
	-[ "$$(id -u)" != 0 ] || apt-get update -qq
	$(MAKE) -C native qemu-test

lint:
	scripts/install-packages build test
	$(MVN) -q spotless:check checkstyle:check
	$(MAKE) -C native lint
	$(MAKE) -C benchmarks/drive lint
	shellcheck .ci/run scripts/* dist/src/main/bin/headway

format:
	$(MVN) -q spotless:apply
	clang-format -i $(wildcard native/src/*/c/*.[ch])
	$(MAKE) -C benchmarks/drive format

dist:
	scripts/install-packages build
	$(MVN) -q -DskipTests package

# Every arm at full length. Nothing else should run on the machine meanwhile.
bench: dist
	$(HEADWAY) bench priority --out out/priority $(ARGS)

clean:
	$(MVN) -q clean
