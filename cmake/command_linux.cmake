# The libraries and the parts of the command on Linux.
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(WAKELOG_TOOL IMPORTED_TARGET libarchive libelf libdw libzstd zlib)
endif()
find_library(WAKELOG_IBERTY iberty) # demangles C++ and Rust
if(NOT WAKELOG_TOOL_FOUND OR NOT WAKELOG_IBERTY)
  message(FATAL_ERROR "The wakelog command needs pkg-config, libarchive, libelf, libdw, libiberty, "
                      "libzstd and zlib. Run scripts/install-deps, or choose the library alone: "
                      "-DWAKELOG_COMMAND=OFF.")
endif()

find_package(Threads REQUIRED)
set(tool_libraries PkgConfig::WAKELOG_TOOL ${WAKELOG_IBERTY} Threads::Threads)
list(FILTER tool_sources EXCLUDE REGEX "/windows/|^tool/shim/")

# A command that needs a library of its own is left out where that is missing.
macro(wakelog_optional_command name wanted module library)
  if(${wanted})
    pkg_check_modules(WAKELOG_${module} IMPORTED_TARGET ${module})
  endif()
  if(${wanted} AND WAKELOG_${module}_FOUND)
    list(APPEND tool_libraries PkgConfig::WAKELOG_${module})
  else()
    message(STATUS "Building without 'wakelog ${name}', which needs ${library}")
    wakelog_leave_out(${name} "install ${library} and build wakelog again")
  endif()
endmacro()

wakelog_optional_command(top WAKELOG_TOP ncursesw ncursesw)
wakelog_optional_command(mount WAKELOG_MOUNT fuse3 libfuse3)
file(CREATE_LINK wakelog ${PROJECT_BINARY_DIR}/logset SYMBOLIC)

# Dates after 2038 on 32-bit CPUs. The rest shares time_t with libraries, and so keeps the system's.
set_source_files_properties(tool/base/time_calendar.c tool/base/linux/local_zone.c
                            PROPERTIES COMPILE_DEFINITIONS _TIME_BITS=64)
