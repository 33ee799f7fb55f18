// Hosts include the header under either name.
#include "dxc/dxcapi.h"
