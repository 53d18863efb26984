#include <spirv-tools/optimizer.hpp>

extern "C" {
#include "isolate.h"
#include "spirv_opt.h"
}

// Older releases have no choice about the interface; overload resolution takes the first that
// exists.
template <typename Optimizer>
static auto register_passes(Optimizer &optimizer, int)
    -> decltype(optimizer.RegisterPerformancePasses(true)) {
    return optimizer.RegisterPerformancePasses(true);
}

template <typename Optimizer> static Optimizer &register_passes(Optimizer &optimizer, long) {
    return optimizer.RegisterPerformancePasses();
}

double spirv_opt(Spirv input, bool freeze_spec_constants, Spirv *output) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    optimizer.SetMessageConsumer([](auto &&...) {});
    if (freeze_spec_constants) {
        optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
        optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    }
    register_passes(optimizer, 0);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(true);
    options.set_preserve_spec_constants(!freeze_spec_constants);

    std::vector<uint32_t> words;
    double start = cpu_seconds();
    bool accepted = optimizer.Run(input.words, input.count, &words, options);
    double seconds = cpu_seconds() - start;
    *output = accepted ? spirv_copy(words.data(), words.size()) : Spirv{};
    return seconds;
}

const char *spirv_opt_version(void) {
    return spvSoftwareVersionString();
}
