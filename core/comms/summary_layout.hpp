#pragma once

#include "core/comms/byte_stream.hpp"
#include "core/comms/message.hpp"

namespace roadsense {
namespace comms {

// The bytes of `d2fas-district`'s messages, in which a segment's summary takes three to six.

void transfer_summaries(Writer& writer, const SegmentSummaries& summaries);
void transfer_summaries(Reader& reader, SegmentSummaries& summaries);
void transfer_summaries(Writer& writer, const SummaryRequest& request);
void transfer_summaries(Reader& reader, SummaryRequest& request);

}  // namespace comms

}  // namespace roadsense
