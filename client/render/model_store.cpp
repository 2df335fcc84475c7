#include "render/model_store.hpp"

#include <set>

#include "geometry/texture.hpp"

namespace backstep::client {
namespace {

constexpr VkDescriptorType kTexture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

Texture grid_texture() {
    constexpr std::uint32_t kSide = 64;
    Texture texture{kSide, kSide};
    for (std::uint32_t i = 0; i < kSide * kSide; ++i) {
        const std::uint8_t grey = i % kSide == 0 || i < kSide ? 205 : 255;
        texture.pixels.push_back({grey, grey, grey, 255});
    }
    return texture;
}

Buffer staged(const Device& device, std::span<const std::byte> bytes) {
    Buffer buffer(device, bytes.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    buffer.write(bytes);
    return buffer;
}

void fill_image(VkCommandBuffer commands, VkImage image, VkBuffer pixels,
                std::span<const VkBufferImageCopy> levels) {
    VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                 .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                 .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                 .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                 .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                 .image = image,
                                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, count_of(levels), 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
    vkCmdCopyBufferToImage(commands, pixels, image, barrier.newLayout, count_of(levels), levels.data());
    barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_SHADER_READ_BIT);
    barrier.oldLayout = std::exchange(barrier.newLayout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

ModelStore::ModelStore(const Device& device) : device_(device) {
    const VkSamplerCreateInfo sampler{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .mipmapMode = device.is_software() ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .maxLod = VK_LOD_CLAMP_NONE};
    sampler_ = device.get().createSamplerUnique(sampler);
    const VkDescriptorSetLayoutBinding binding{0, kTexture, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkDescriptorSetLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = 1,
                                                 .pBindings = &binding};
    set_layout_ = device.get().createDescriptorSetLayoutUnique(layout);
    white_ = upload(Texture{1, 1, {{255, 255, 255, 255}}});
    grid_ = upload(grid_texture());
}

ModelStore::Paint ModelStore::upload(Texture texture) const {
    const VkExtent2D extent{texture.width, texture.height};
    std::vector<VkBufferImageCopy> levels;
    decltype(Texture::pixels) pixels;
    for (std::uint32_t side = std::max(extent.width, extent.height); side > 0; side /= 2) {
        levels.push_back({.bufferOffset = std::span(pixels).size_bytes(),
                          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, count_of(levels), 0, 1},
                          .imageExtent = {texture.width, texture.height, 1}});
        pixels.insert(pixels.end(), texture.pixels.begin(), texture.pixels.end());
        texture = geometry::halved(texture);
    }
    Paint paint{.image = {device_, extent, VK_FORMAT_R8G8B8A8_SRGB,
                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_SAMPLE_COUNT_1_BIT,
                          count_of(levels)}};
    const Buffer source = staged(device_, std::as_bytes(std::span(pixels)));
    device_.run_now(
        [&](VkCommandBuffer commands) { fill_image(commands, paint.image.get(), source.get(), levels); });

    paint.pool = make_descriptor_pool(device_, 1, std::array{VkDescriptorPoolSize{kTexture, 1}});
    paint.set = allocate_descriptors(device_, *paint.pool, set_layout());
    const VkDescriptorImageInfo image{*sampler_, paint.image.view(),
                                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = paint.set,
                                     .descriptorCount = 1,
                                     .descriptorType = kTexture,
                                     .pImageInfo = &image};
    vkUpdateDescriptorSets(device_.get(), 1, &write, 0, nullptr);
    return paint;
}

ModelStore::Stored ModelStore::upload(const Model& model) const {
    const Buffer vertices = staged(device_, std::as_bytes(std::span<const Vertex>(model.vertices())));
    const Buffer indices = staged(device_, std::as_bytes(std::span(model.indices)));
    const VkBufferCopy first{0, 0, vertices.bytes().size()};
    const VkBufferCopy second{0, first.size, indices.bytes().size()};
    constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                          VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    Stored stored{
        model.asset, {device_, first.size + second.size, kUsage, Buffer::Place::device}, first.size};
    device_.run_now([&](VkCommandBuffer commands) {
        vkCmdCopyBuffer(commands, vertices.get(), stored.buffer.get(), 1, &first);
        vkCmdCopyBuffer(commands, indices.get(), stored.buffer.get(), 1, &second);
        const VkMemoryBarrier copied{
            .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0,
                             1, &copied, 0, nullptr, 0, nullptr);
    });
    return stored;
}

void ModelStore::update(std::span<const DrawList> lists) {
    const auto has_gone = [&](const auto& entry) {
        return std::ranges::none_of(
            lists, [&](const DrawList& list) { return list.models().find(entry.first) != nullptr; });
    };
    if (std::ranges::any_of(models_, has_gone)) {
        device_.wait_idle();
        std::erase_if(models_, has_gone);
        std::set<const Asset*> used;
        for (const auto& [model, stored] : models_) {
            for (const AssetRef& texture : model->needs()) used.insert(texture.get());
        }
        std::erase_if(textures_, [&](const auto& entry) { return !used.contains(entry.first); });
    }
    for (const DrawList& list : lists) upload_new(list);
}

void ModelStore::upload_new(const DrawList& list) {
    for (const Batch& batch : list.batches()) {
        if (batch.piece == nullptr) continue;
        const Asset* model = batch.piece->model;
        if (!models_.contains(model)) models_.emplace(model, upload(*list.models().find(model)));
        if (const Asset* texture = batch.piece->texture; texture != nullptr && !textures_.contains(texture))
            textures_.emplace(texture, upload(geometry::read_texture(*texture)));
    }
}

void ModelStore::bind(VkCommandBuffer commands, VkPipelineLayout layout, const ModelPiece& piece) const {
    const Stored& stored = models_.at(piece.model);
    VkBuffer buffer = stored.buffer.get();
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &start);
    vkCmdBindIndexBuffer(commands, buffer, stored.vertex_bytes, VK_INDEX_TYPE_UINT32);
    const Paint& bare = piece.gridded ? grid_ : white_;
    const Paint& paint = piece.texture != nullptr ? textures_.at(piece.texture) : bare;
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, &paint.set, 0, nullptr);
}

}  // namespace backstep::client
