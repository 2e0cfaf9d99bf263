# A script: puts the DLLs that `program` needs from `folders` into `destination`, by using `objdump`.
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM windows+pe)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_TOOL objdump)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND ${objdump})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} DIRECTORIES ${folders}
     RESOLVED_DEPENDENCIES_VAR dlls UNRESOLVED_DEPENDENCIES_VAR of_the_system
     CONFLICTING_DEPENDENCIES_PREFIX copied_before
     PRE_EXCLUDE_REGEXES "^api-ms-" POST_EXCLUDE_REGEXES "[Ss]ystem32")
foreach(name ${copied_before_FILENAMES})
  list(GET copied_before_${name} 0 dll)
  list(APPEND dlls ${dll})
endforeach()
file(INSTALL ${dlls} DESTINATION ${destination} FOLLOW_SYMLINK_CHAIN MESSAGE_NEVER)
