// dx::linalg starts with shader model 6.10, which is a preview. Up to 6.9 this header gives only what it includes.
#pragma once

#include <enable_if>
#include <type_traits>
