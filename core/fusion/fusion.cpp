#include "core/fusion/methods.hpp"

namespace roadsense {
namespace {

std::unique_ptr<Fusion> make_method(const Network& network, const Prior& prior,
                                    const FusionOptions& options) {
  switch (options.method) {
    case FusionMethod::full:
      return fusion::make_kalman(prior);
    case FusionMethod::pitc:
    case FusionMethod::pic:
    case FusionMethod::sod:
      return fusion::make_central(prior, options);
    default:
      return fusion::make_decentralised(network, prior, options);
  }
}

}  // namespace

std::unique_ptr<Fusion> make_fusion(const Network& network, const Prior& prior,
                                    const FusionOptions& options) {
  auto method = make_method(network, prior, options);
  for (std::size_t i = 0; i < options.agents; ++i) method->add_agent();
  return method;
}

}  // namespace roadsense
