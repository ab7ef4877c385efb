#!/bin/sh
# Builds for Windows the libraries that Debian has no mingw package of, from its source packages, unless they are there.
# Usage: tools/windows_libraries.sh FOLDER [all]     With "all", also those that take minutes: Draco and Assimp.
set -eu
mkdir -p "$1/include" "$1/lib" "$1/share/licences" "$1/sources/lists/partial"
prefix=$(realpath "$1")
toolchain=$(realpath "$(dirname "$0")/../cmake/mingw.cmake")
libraries="libdeflate lz4 libzstd meshoptimizer qhull expat libzip pcre2 cmocka ${2:+draco assimp}"
cd "$prefix/sources"

# With lists of its own, so that it needs no root and changes no setting.
apt_for_sources() {
    apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" \
        -o "Dir::Cache=$PWD" -o APT::Sandbox::User="$(id -un)" "$@"
}

unpack() {
    if [ ! -f sources.list ]; then
        # shellcheck disable=SC2016 # The dollars are apt's.
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' 'Label: Debian' |
            sort -u >sources.list
        apt_for_sources update || { rm sources.list && return 1; }
    fi
    apt_for_sources source --download-only "$1"
    rm -rf "$1"
    dpkg-source -q --no-check -x "$1"_*.dsc "$1"
}

# Takes the folder of a CMakeLists.txt, a target, and options.
with_cmake() {
    folder=$1 target=$2 && shift 2
    cmake -S "$folder" -B "$folder/for-windows" --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="-O2 -DNDEBUG" -DCMAKE_CXX_FLAGS="-O2 -DNDEBUG" "$@"
    cmake --build "$folder/for-windows" -j "$(nproc)" --target "$target"
}

# Takes the library's name as CMake looks for it, and the file.
keep() {
    cp "$2" "$prefix/lib/lib$1.a"
}

build() {
    case $1 in
    libdeflate)
        make -C libdeflate -j "$(nproc)" CC=x86_64-w64-mingw32-gcc-posix AR=x86_64-w64-mingw32-ar libdeflatestatic.lib
        keep deflate libdeflate/libdeflatestatic.lib
        cp libdeflate/libdeflate.h "$prefix/include"
        ;;
    lz4)
        with_cmake lz4/build/cmake lz4_static
        keep lz4 lz4/build/cmake/for-windows/liblz4.a
        cp lz4/lib/lz4.h lz4/lib/lz4hc.h "$prefix/include"
        ;;
    libzstd)
        with_cmake libzstd/build/cmake libzstd_static -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_LEGACY_SUPPORT=OFF -DZSTD_MULTITHREAD_SUPPORT=OFF
        keep zstd libzstd/build/cmake/for-windows/lib/libzstd.a
        cp libzstd/lib/zstd.h libzstd/lib/zstd_errors.h "$prefix/include"
        ;;
    meshoptimizer)
        with_cmake meshoptimizer meshoptimizer
        keep meshoptimizer meshoptimizer/for-windows/libmeshoptimizer.a
        cp meshoptimizer/src/meshoptimizer.h "$prefix/include"
        ;;
    qhull)
        with_cmake qhull qhullstatic_r
        keep qhull_r qhull/for-windows/libqhullstatic_r.a
        mkdir -p "$prefix/include/libqhull_r" && cp qhull/src/libqhull_r/*.h "$prefix/include/libqhull_r"
        ;;
    expat)
        # Its CMake files define XML_DTD as nothing, and Debian's patches compare that with 1.
        with_cmake expat/expat expat -DEXPAT_DTD=OFF "-DCMAKE_C_FLAGS=-O2 -DXML_DTD=1"
        keep expat expat/expat/for-windows/libexpat.a
        cp expat/expat/lib/expat.h expat/expat/lib/expat_external.h "$prefix/include"
        ;;
    libzip)
        with_cmake libzip zip -DENABLE_WINDOWS_CRYPTO=OFF -DBUILD_TOOLS=OFF -DBUILD_REGRESS=OFF -DBUILD_DOC=OFF -DBUILD_EXAMPLES=OFF
        keep zip libzip/for-windows/lib/libzip.a
        cp libzip/lib/zip.h libzip/for-windows/zipconf.h "$prefix/include"
        ;;
    pcre2)
        with_cmake pcre2 pcre2-8-static
        keep pcre2-8 pcre2/for-windows/libpcre2-8.a
        cp pcre2/for-windows/pcre2.h "$prefix/include"
        ;;
    cmocka)
        with_cmake cmocka cmocka-static -DWITH_STATIC_LIB=ON -DWITH_EXAMPLES=OFF
        keep cmocka cmocka/for-windows/src/libcmocka-static.a
        cp cmocka/include/cmocka.h "$prefix/include"
        ;;
    draco)
        with_cmake draco draco_static -DDRACO_GLTF_BITSTREAM=OFF
        keep draco draco/for-windows/libdraco.a
        (cd draco/src && find draco -name '*.h' -exec cp --parents -t "$prefix/include" {} +)
        cp draco/for-windows/draco/draco_features.h "$prefix/include/draco"
        ;;
    assimp)
        # Debian has taken these out of its source.
        unpack minizip
        mkdir -p assimp/contrib/unzip && cp minizip/crypt.h minizip/ioapi.[ch] minizip/unzip.[ch] /usr/include/utf8cpp/utf8.h assimp/contrib/unzip
        cp -r /usr/include/utf8cpp/utf8 /usr/include/stb assimp/contrib/unzip
        : >assimp/contrib/unzip/crypt.c
        # Only its glTF reader needs Draco.
        sed -i '/find_package *( *draco/Id; /target_link_libraries.*draco/Id' assimp/code/CMakeLists.txt
        with_cmake assimp assimp -DASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF -DASSIMP_NO_EXPORT=ON -DASSIMP_BUILD_ZLIB=OFF \
            -DASSIMP_BUILD_COLLADA_IMPORTER=ON -DASSIMP_BUILD_OBJ_IMPORTER=ON -DASSIMP_BUILD_PLY_IMPORTER=ON \
            -DASSIMP_BUILD_STL_IMPORTER=ON -DASSIMP_BUILD_MINIZIP=ON -DASSIMP_BUILD_TESTS=OFF -DASSIMP_WARNINGS_AS_ERRORS=OFF
        keep assimp assimp/for-windows/lib/libassimp.a
        cp -r assimp/include/assimp assimp/for-windows/include/assimp "$prefix/include"
        cp minizip/debian/copyright "$prefix/share/licences/minizip.txt"
        cp /usr/share/doc/libutfcpp-dev/copyright "$prefix/share/licences/utfcpp.txt"
        ;;
    esac
}

install_library() {
    # In a condition, the shell would go on after a step that fails.
    trap 'tail -n 30 "$library.log" >&2' EXIT
    build "$library" >>"$library.log" 2>&1
    trap - EXIT
    cp "$library/debian/copyright" "$prefix/share/licences/$library.txt"
    rm -rf "$library" "$library"_*
}

# All at once, since configuring them takes longer than compiling, and uses one core.
builders=
for library in $libraries; do
    [ ! -f "$prefix/share/licences/$library.txt" ] || continue
    echo "Building $library for Windows, from Debian's source package"
    unpack "$library" >"$library.log"
    install_library &
    builders="$builders $!"
done
for builder in $builders; do
    wait "$builder"
done

# These are only headers, or are loaded when Precast runs, and their headers are the same on every system.
for headers in /usr/include/xxhash.h /usr/include/stb /usr/include/*/curl /usr/lib/llvm-*/include/clang-c; do
    cp -rLpu "$headers" "$prefix/include"
done
for package in libxxhash-dev libstb-dev libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base; do
    cp -pu "/usr/share/doc/$package/copyright" "$prefix/share/licences/$package.txt"
done
