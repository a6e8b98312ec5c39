// The host's query for the number of vector cores.
#pragma once

#include "acl/acl.h"

namespace platform_ascendc {

struct PlatformAscendC {
  uint32_t GetCoreNumAiv() const {
    int64_t cores = 0;
    aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
    return (uint32_t)cores;
  }
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance() {
    static PlatformAscendC platform;
    return &platform;
  }
};

}  // namespace platform_ascendc
