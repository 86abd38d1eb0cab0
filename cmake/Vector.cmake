# Reads ROADSENSE_VECTOR into vector_always and vector_twin. Only x86-64 has the choice.
if(NOT ROADSENSE_VECTOR MATCHES "^(auto|on|off|both)$")
  message(FATAL_ERROR "ROADSENSE_VECTOR must be auto, on, off or both")
endif()
set(vector_always FALSE)
set(vector_twin FALSE)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")
  return()
endif()

if(ROADSENSE_VECTOR STREQUAL "both")
  set(vector_twin TRUE)
elseif(ROADSENSE_VECTOR STREQUAL "on")
  set(vector_always TRUE)
elseif(ROADSENSE_VECTOR STREQUAL "auto" AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs([[
    int main() {
      return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2"));
    }]] ROADSENSE_PROCESSOR_HAS_AVX2)
  if(ROADSENSE_PROCESSOR_HAS_AVX2)
    set(vector_always TRUE)
  endif()
endif()
