# What `cmake --install` puts under the prefix, and the files by which other builds find it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wakelog)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS wakelog wakelog_static EXPORT wakelog
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN *.hpp)
if(WAKELOG_COMMAND)
  install(TARGETS wakelog_command)
  install(DIRECTORY share/ DESTINATION ${CMAKE_INSTALL_DATADIR}/wakelog PATTERN systemd EXCLUDE)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    install(FILES ${PROJECT_BINARY_DIR}/logset TYPE BIN)
    install(CODE "set(wakelog_units \"${PROJECT_SOURCE_DIR}/share/systemd\")
                  set(wakelog_bindir \"${CMAKE_INSTALL_BINDIR}\")")
    install(SCRIPT cmake/units.cmake)
  endif()
endif()

# The source of wakelog.ko, where DKMS looks for it.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/kernel/copy-source\"
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/src/wakelog-${PROJECT_VERSION}\" RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR \"cannot install the source of wakelog.ko\")
    endif()")
endif()

install(EXPORT wakelog NAMESPACE wakelog:: FILE wakelog-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/wakelog-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/wakelog-config-version.cmake DESTINATION ${package_folder})

if(WAKELOG_RELOCATABLE AND NOT IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  file(RELATIVE_PATH up /${pkgconfig_folder} /)
  string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${up}")
else()
  set(pc_prefix ${CMAKE_INSTALL_PREFIX})
endif()
if(WAKELOG_RELOCATABLE)
  # Without it a program would link against a private prefix, and then fail to start.
  # nvcc takes -Xlinker, but not -Wl.
  set(pc_run_path " -Xlinker -rpath=\${libdir}")
endif()
string(REGEX REPLACE "^[^/].*" "\${prefix}/\\0" pc_libdir ${CMAKE_INSTALL_LIBDIR})
string(REGEX REPLACE "^[^/].*" "\${prefix}/\\0" pc_includedir ${CMAKE_INSTALL_INCLUDEDIR})
foreach(name wakelog wakelog-static)
  configure_file(cmake/${name}.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${pkgconfig_folder})
endforeach()
