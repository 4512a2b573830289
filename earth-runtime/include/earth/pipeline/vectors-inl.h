// For vector bodies. Highway compiles a file once for each instruction set, so include this after
// <hwy/foreach_target.h>, as any "-inl.h" of its own.
#if defined(EARTH_PIPELINE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EARTH_PIPELINE_VECTORS_INL_H
#undef EARTH_PIPELINE_VECTORS_INL_H
#else
#define EARTH_PIPELINE_VECTORS_INL_H
#endif

#include <earth/pipeline/items.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace earth::pipelines::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using word_tag = hn::CappedTag<uint32_t, column_padding>;
using word_vector = hn::Vec<word_tag>;
using lane_mask = hn::Mask<word_tag>;

// Writes the wanted lanes side by side, and anything to the rest of a vector's room. A compressing
// store would write no more than is wanted, but on some processors it takes ten times as long.
HWY_INLINE void store_compacted(word_vector words, lane_mask wanted, uint32_t *to) {
  hn::StoreU(hn::Compress(words, wanted), word_tag(), to);
}

// Make it a local of the vector body, so that its count stays in a register.
template <class Item> class vector_emitter {
public:
  explicit vector_emitter(vector_output<Item> &output)
      : kept_(output.queue), queue_(output.queue) {}
  vector_emitter(const vector_emitter &) = delete;
  vector_emitter &operator=(const vector_emitter &) = delete;
  ~vector_emitter() { kept_ = queue_; }

  // An item for each wanted lane, given as a vector for each of its words. Past the node's gain
  // times the firing's items they are dropped, and the run then fails.
  template <class... Words> HWY_INLINE void push(lane_mask wanted, Words... words) {
    static_assert(sizeof...(Words) == item_traits<Item>::words,
                  "give a vector for each word of the item");
    const auto more = static_cast<uint32_t>(hn::CountTrue(word_tag(), wanted));
    if (HWY_UNLIKELY(queue_.count + more > queue_.room)) {
      queue_.has_overflowed = true;
      return;
    }
    size_t word = 0;
    (store_compacted(words, wanted, queue_.columns + queue_.count + queue_.stride * word++), ...);
    queue_.count += more;
  }

private:
  detail::open_queue &kept_;
  detail::open_queue queue_;
};

} // namespace earth::pipelines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
