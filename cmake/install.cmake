# Installs the program and the libraries, lets find_package(seedjudge) use them or the build folder, and packages them.
get_property(published GLOBAL PROPERTY SEEDJUDGE_PUBLISHED)
install(TARGETS seedjudge ${published} EXPORT seedjudgeTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/seedjudge)
install(DIRECTORY common challenges verifier solvers arena runs contest cli DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/seedjudge
        FILES_MATCHING REGEX "\\.(hpp|cuh)$")
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples results TYPE DOC PATTERN __pycache__ EXCLUDE)
if(SEEDJUDGE_HAS_CUDA)
  install(FILES $<TARGET_FILE:CUDA::cudart_static> DESTINATION ${CMAKE_INSTALL_LIBDIR}/seedjudge)
endif()

# Installs what the program prints when it is given the arguments that follow.
function(seedjudge_install_output destination name)
  set(printed ${PROJECT_BINARY_DIR}/printed-${name})
  list(JOIN ARGN " " arguments)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:seedjudge>]] ${arguments} OUTPUT_FILE [[${printed}]]
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${printed} DESTINATION ${destination} RENAME ${name})
endfunction()
seedjudge_install_output(${CMAKE_INSTALL_MANDIR}/man1 seedjudge.1 manual)
seedjudge_install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions seedjudge completion bash)
seedjudge_install_output(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _seedjudge completion zsh)
seedjudge_install_output(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d seedjudge.fish completion fish)

include(CMakePackageConfigHelpers)
configure_file(cmake/seedjudgeConfig.cmake.in seedjudgeConfig.cmake @ONLY)
configure_file(cmake/dependencies.cmake dependencies.cmake COPYONLY)
configure_file(cmake/enable_cuda.cmake enable_cuda.cmake COPYONLY)
write_basic_package_version_file(seedjudgeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
export(EXPORT seedjudgeTargets NAMESPACE seedjudge:: FILE seedjudgeTargets.cmake)

set(config_files seedjudgeConfig.cmake seedjudgeConfigVersion.cmake dependencies.cmake enable_cuda.cmake)
list(TRANSFORM config_files PREPEND ${PROJECT_BINARY_DIR}/)
install(FILES ${config_files} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/seedjudge)
install(EXPORT seedjudgeTargets NAMESPACE seedjudge:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/seedjudge)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The seedjudge project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION "The program, and the C++ libraries for writing solvers and challenges.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The sandbox, and what it takes to build on the libraries.
file(STRINGS cmake/debian-packages.txt recommended)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
