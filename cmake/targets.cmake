# Adds the listed files of the calling folder to a target, leaving out .cu files in a build without CUDA.
function(seedjudge_sources target)
  set(sources ${ARGN})
  if(NOT SEEDJUDGE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Declares the library seedjudge::NAME of one layer, on top of the listed layers.
function(seedjudge_layer name)
  add_library(seedjudge_${name} STATIC)
  target_link_libraries(seedjudge_${name} PUBLIC seedjudge_flags ${ARGN})
  add_library(seedjudge::${name} ALIAS seedjudge_${name})
endfunction()

# Links the layers whose files register themselves. A plain link would drop those files, as nothing refers to them.
function(seedjudge_link_registrations target)
  target_link_libraries(${target} PRIVATE
    -Wl,--whole-archive $<TARGET_FILE:seedjudge_solvers> $<TARGET_FILE:seedjudge_challenges> -Wl,--no-whole-archive
    seedjudge::solvers)
endfunction()
