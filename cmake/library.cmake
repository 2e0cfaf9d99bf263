# libwakelog, shared and static. It links libc alone.
wakelog_sources(common_sources lib/arch ${system_folders} lib/base lib/format lib/printf lib/rules)
list(APPEND common_sources lib/os/folder.c)
wakelog_sources(runtime_sources lib/runtime)

add_library(wakelog_common OBJECT ${common_sources})
# The runtime is built for each library, since they differ in how they reach thread-local data.
add_library(wakelog_runtime OBJECT ${runtime_sources})
add_library(wakelog_static_runtime OBJECT ${runtime_sources})
target_compile_definitions(wakelog_runtime PRIVATE WAKE_SHARED_LIBRARY)
foreach(part wakelog_common wakelog_runtime wakelog_static_runtime)
  target_link_libraries(${part} PRIVATE wakelog_internal)
  target_compile_definitions(${part} PRIVATE _TIME_BITS=64) # for 32-bit CPUs
  if(NOT WIN32)
    target_compile_options(${part} PRIVATE -ffunction-sections -fno-plt -fno-semantic-interposition)
  endif()
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                           LINKER_LANGUAGE C)
endforeach()

add_library(wakelog SHARED)
add_library(wakelog_static STATIC)
foreach(library wakelog wakelog_static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:wakelog_common>
                                    $<TARGET_OBJECTS:${library}_runtime>)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
add_library(wakelog::wakelog ALIAS wakelog)
add_library(wakelog::static ALIAS wakelog_static)
set_target_properties(wakelog_static PROPERTIES OUTPUT_NAME wakelog EXPORT_NAME static)

set(version_script ${PROJECT_SOURCE_DIR}/cmake/libwakelog.map)
set_target_properties(wakelog PROPERTIES SOVERSION 1 LINK_DEPENDS ${version_script})
if(WIN32)
  if(MSVC) # or it would have the name of the DLL's import library
    set_target_properties(wakelog_static PROPERTIES OUTPUT_NAME wakelog-static)
  endif()
  return()
endif()
if(system STREQUAL posix) # its linker may know none of the options below
  find_package(Threads REQUIRED)
  target_link_libraries(wakelog PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  target_link_libraries(wakelog_static INTERFACE ${CMAKE_THREAD_LIBS_INIT})
  return()
endif()
target_link_options(wakelog PRIVATE
  LINKER:--version-script=${version_script}
  LINKER:-z,nodelete    # its thread, fork and signal handlers outlive any dlclose
  LINKER:-z,now         # lazy binding in a signal handler takes kilobytes of stack
  LINKER:-z,relro
  LINKER:--gc-sections  # what only the command calls need not be loaded or relocated
  LINKER:--as-needed)
