# Writes a digest of the sources below ROOT, and of the libraries in BUILT_IN, to OUTPUT. It is the tool's version in
# every build record.
file(GLOB_RECURSE files "${ROOT}/src/*" "${ROOT}/include/*" "${ROOT}/python/*.py" "${ROOT}/schemas/*")
foreach(file IN LISTS files BUILT_IN)
    file(SHA256 "${file}" digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE "${OUTPUT}" ${digest})
