// LeakSanitizer can tell whose a leak is only while that library is loaded, and MPI's plug-ins and
// the OpenGL driver would be unloaded before the check.
#include <dlfcn.h>

extern "C" [[gnu::visibility("default")]] int dlclose(void*) noexcept { return 0; }
