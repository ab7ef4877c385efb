include("${CMAKE_CURRENT_LIST_DIR}/precastTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/PrecastCook.cmake")
