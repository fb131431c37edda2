#pragma once

#include "wire/field_list.hpp"
