#include "runtime/execute/libraries.h"
