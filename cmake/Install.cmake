# The folders are fixed, because the program finds its modules and headers from where it is.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/precast integrations/precast DESTINATION include)
install(TARGETS precast_runtime precast_conformance EXPORT precast ARCHIVE DESTINATION lib)
if(PRECAST_TOOLS)
    install(TARGETS precast EXPORT precast RUNTIME DESTINATION bin)
    install(TARGETS precast_build precast_edit EXPORT precast LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
            RUNTIME DESTINATION bin)
    install(TARGETS ${precast_modules} DESTINATION lib/precast)
    install(FILES "${precast_addon}" DESTINATION lib/precast)
    install(DIRECTORY python DESTINATION lib/precast PATTERN __pycache__ EXCLUDE)
    install(DIRECTORY schemas/ DESTINATION share/precast)
    install(FILES integrations/shell/precast.sh DESTINATION share/bash-completion/completions RENAME precast)
    # Debian's zsh looks in the second, and every other in the first.
    foreach(folder IN ITEMS site-functions vendor-completions)
        install(FILES integrations/shell/precast.zsh DESTINATION share/zsh/${folder} RENAME _precast)
    endforeach()
    install(FILES integrations/shell/precast.fish DESTINATION share/fish/vendor_completions.d)
    install(FILES README.md DESTINATION share/doc/precast)
    install(DIRECTORY docs examples DESTINATION share/doc/precast USE_SOURCE_PERMISSIONS
            REGEX "/examples/[^/]+/(build|cooked|\\.precast|__pycache__)$" EXCLUDE)
endif()
if(PRECAST_TOOLS AND UNIX AND NOT CMAKE_CROSSCOMPILING AND NOT PRECAST_SANITIZE)
    set(manual_page "${PROJECT_BINARY_DIR}/precast.1")
    add_custom_command(OUTPUT "${manual_page}" DEPENDS precast tools/manual_page.sh VERBATIM
                       COMMAND "${PROJECT_SOURCE_DIR}/tools/manual_page.sh" $<TARGET_FILE:precast> > "${manual_page}")
    add_custom_target(precast_manual_page ALL DEPENDS "${manual_page}")
    install(FILES "${manual_page}" DESTINATION share/man/man1)
elseif(PRECAST_MANUAL_PAGE)
    # It comes from the command's own help, so a cross build takes that of a native one.
    install(FILES "${PRECAST_MANUAL_PAGE}" DESTINATION share/man/man1)
endif()
# A build for Windows holds other people's libraries.
if(PRECAST_LICENCES)
    install(DIRECTORY "${PRECAST_LICENCES}/" DESTINATION share/doc/precast/licences PATTERN cmocka.txt EXCLUDE)
endif()

install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] [[-DROOT=${PROJECT_SOURCE_DIR}]]
    \"-DOUTPUT=\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/precast/runtime\"
    -P [[${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake]] COMMAND_ERROR_IS_FATAL ANY)")

write_basic_package_version_file(precastConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/precast.pc.in precast.pc @ONLY)
install(EXPORT precast NAMESPACE precast:: FILE precastTargets.cmake DESTINATION lib/cmake/precast)
install(FILES cmake/precastConfig.cmake cmake/PrecastCook.cmake "${PROJECT_BINARY_DIR}/precastConfigVersion.cmake"
        DESTINATION lib/cmake/precast)
install(FILES "${PROJECT_BINARY_DIR}/precast.pc" DESTINATION lib/pkgconfig)
install(FILES LICENSE DESTINATION share/doc/precast)
