# A thin front for CMake. Each target first installs the Debian packages that it lacks.
BUILD ?= build
SANITIZED ?= $(BUILD)-sanitized
THREADED ?= $(BUILD)-threads
FUZZED ?= $(BUILD)-fuzz
WINDOWS ?= $(BUILD)-windows
WINDOWS_LIBRARIES = $(abspath $(WINDOWS))/libraries
SECONDS ?= 600
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
# Many tests wait for a server or a watcher, so there is one more of them at a time than there are cores.
PYTEST = $(PYTHON) -B -m pytest -n $$(($(JOBS) + 1))
SUITE = $(PYTEST) tests $(if $(FULL),--no-skips)
DEMO_LEVEL = levels/centre.prefab.json
DEMO_EDITOR = $(BUILD)/bin/precast -C $(BUILD)/demo/town edit $(DEMO_LEVEL)
MAKEFLAGS += --no-print-directory

# $(call compile,FOLDER,CMAKE OPTIONS[,TARGETS])
compile = cmake -S . -B $(1) --log-level=NOTICE -DCMAKE_EXPORT_COMPILE_COMMANDS=ON $(2) && cmake --build $(1) -j $(JOBS) $(if $(3),--target $(3))
# Without the windows and the large libraries' readers, which have no part in these tests and are slow to compile.
LEAN = -DCMAKE_BUILD_TYPE=None -DPRECAST_TESTS=ON -DPRECAST_INSTALL=OFF -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON \
       -DPRECAST_occt_INCLUDE=OFF -DPRECAST_assimp_INCLUDE=OFF -DPRECAST_draco_INCLUDE=OFF

.PHONY: all demo test races windows wine fuzz check bench package clean

all:
	@tools/packages.sh build editor
	$(call compile,$(BUILD))

# The example is built as any game would be: against an installation.
demo: all
	cmake --install $(BUILD) --prefix $(BUILD)/demo/prefix >/dev/null
	rm -rf $(BUILD)/demo/town
	$(BUILD)/bin/precast new $(BUILD)/demo/town >/dev/null
	cmake -S $(BUILD)/demo/town -B $(BUILD)/demo/town/build "-DCMAKE_PREFIX_PATH=$(abspath $(BUILD))/demo/prefix" >/dev/null
	cmake --build $(BUILD)/demo/town/build
	$(BUILD)/demo/town/build/town
	@examples/cars/story.sh $(BUILD)/bin/precast $(BUILD)/demo/town
	cp -r examples/town_centre/assets $(BUILD)/demo/town/
	$(BUILD)/bin/precast -C $(BUILD)/demo/town play $(DEMO_LEVEL) --size 1600x900 --screenshot "$(abspath $(BUILD))/demo/town.png"
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] && [ -z "$$CI" ] && [ -t 0 ] && [ -t 1 ]; then $(DEMO_EDITOR); \
	else echo "On a desktop, open it with: $(DEMO_EDITOR)"; fi

test:
	@tools/packages.sh build editor test $(if $(FULL),full)
	@$(if $(FULL),tools/conda.sh build/conda entt seaweedfs,:)
	@$(if $(FULL),tools/npm.sh build/npm,:)
	$(call compile,$(BUILD),-DPRECAST_TESTS=ON)
	$(SUITE) --build $(BUILD) --junitxml $(BUILD)/tests.xml
ifdef FULL
	$(call compile,$(SANITIZED),-DPRECAST_TESTS=ON -DPRECAST_SANITIZE=ON)
	$(SUITE) --build $(SANITIZED) --junitxml $(SANITIZED)/tests.xml -m "not packaging"
	$(MAKE) races wine
else
	@echo "Skipped: the tests under ASan, TSan and Wine. make test FULL=1 runs those too."
endif

races:
	@tools/packages.sh build test full
	$(call compile,$(THREADED),$(LEAN) -DPRECAST_SANITIZE_THREADS=ON,precast precast_build live_editor live_game race test_engine)
	PYTHONPATH=tests xargs $(PYTEST) -p threads.races --no-skips --build=$(THREADED) \
		--junitxml=$(THREADED)/tests.xml <tests/threads/selection.txt

# With LIBRARIES=all it also has Draco and Assimp, which take minutes.
windows:
	@tools/packages.sh build windows
	@tools/windows_libraries.sh $(WINDOWS_LIBRARIES) $(LIBRARIES)
	$(call compile,$(WINDOWS),--toolchain cmake/mingw.cmake -DCMAKE_PREFIX_PATH=$(WINDOWS_LIBRARIES) -DPRECAST_TESTS=ON \
		-DPRECAST_LICENCES=$(WINDOWS_LIBRARIES)/share/licences -DPRECAST_MANUAL_PAGE=$(abspath $(BUILD))/precast.1)

wine: all windows
	@tools/packages.sh test full wine
	@tools/conda.sh build/conda-windows windows
	PYTHONPATH=tests xargs $(PYTEST) -p windows.wine --no-skips --build=$(WINDOWS) --native=$(BUILD) \
		--junitxml=$(WINDOWS)/tests.xml <tests/windows/selection.txt

fuzz:
	@tools/packages.sh build editor test fuzz
	$(call compile,$(BUILD),-DPRECAST_TESTS=ON)
	$(call compile,$(FUZZED),$(LEAN) -DCMAKE_C_COMPILER=clang -DPRECAST_SANITIZE=ON -DPRECAST_FUZZ=ON,precast_fuzz)
	PYTHONPATH=tests $(PYTHON) -B tests/fuzz/run.py $(BUILD) $(FUZZED)/unit/fuzz $(FUZZED)/work $(SECONDS) $(ONLY)

check:
	@tools/packages.sh build editor test bench check windows
	$(call compile,$(BUILD),-DPRECAST_TESTS=ON -DPRECAST_BENCH=ON)
	tools/check.sh $(BUILD)

bench:
	@tools/packages.sh build editor bench
	@tools/conda.sh build/conda entt
	$(call compile,$(BUILD),-DPRECAST_BENCH=ON)
	PYTHONPATH=tests $(PYTHON) -B bench/run.py $(BUILD) $(ONLY)

package: all
	@tools/packages.sh package
	cpack --config $(BUILD)/CPackConfig.cmake
	$(MAKE) windows LIBRARIES=all
	cpack --config $(WINDOWS)/CPackConfig.cmake -B $(abspath $(BUILD))/packages

clean:
	rm -rf $(BUILD) $(SANITIZED) $(THREADED) $(FUZZED) $(WINDOWS)
