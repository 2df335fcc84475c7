#include "render/scene_painter.hpp"

#include "render/pipelines.hpp"

namespace backstep::client {
namespace {

template <class T>
Buffer buffer_of(const Device& device, const std::vector<T>& items, VkBufferUsageFlags usage) {
    Buffer buffer(device, items.size() * sizeof(T), usage);
    buffer.write(std::as_bytes(std::span(items)));
    return buffer;
}

bool share_bindings(const ModelPiece* a, const ModelPiece* b) {
    return a == nullptr || b == nullptr ? a == b : a->model == b->model && a->texture == b->texture;
}

}  // namespace

ScenePainter::ScenePainter(const Device& device, const ColourPass& colour_pass, const Quality& quality)
    : device_(device), shadow_pass_(device, quality.shadow_map_size), models_(device) {
    const MeshSet meshes = build_meshes();
    vertices_ = buffer_of(device, meshes.vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    indices_ = buffer_of(device, meshes.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    mesh_ranges_ = meshes.ranges;
    create_descriptors();

    const std::array<VkDescriptorSetLayout, 2> set_layouts{*set_layout_, models_.set_layout()};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = count_of(set_layouts),
                                            .pSetLayouts = set_layouts.data()};
    layout_ = device.get().createPipelineLayoutUnique(layout);
    const PipelineSetup depth_only{device.get(), layout_.get(), shadow_pass_.get()};
    const PipelineSetup coloured{device.get(), layout_.get(), colour_pass.get(), colour_pass.samples(),
                                 quality.soft_shadows};
    for (std::size_t i = 0; i < pipelines_.size(); ++i) {
        const auto material = static_cast<Material>(i);
        pipelines_[i] = make_pipeline(material, is_shadow(material) ? depth_only : coloured);
    }
}

void ScenePainter::create_descriptors() {
    const vk::Device device = device_.get();
    constexpr VkDescriptorType kUniforms = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    constexpr VkDescriptorType kShadowMap = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
        {{0, kUniforms, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT},
         {1, kShadowMap, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
    const VkDescriptorSetLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = count_of(bindings),
                                                 .pBindings = bindings.data()};
    set_layout_ = device.createDescriptorSetLayoutUnique(layout);
    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{kUniforms, kFramesInFlight}, {kShadowMap, kFramesInFlight}}};
    pool_ = make_descriptor_pool(device_, kFramesInFlight, sizes);

    for (FrameData& frame : frames_) {
        frame.uniforms = Buffer(device_, sizeof(SceneUniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        frame.descriptors = allocate_descriptors(device_, *pool_, *set_layout_);
        const VkDescriptorBufferInfo uniforms{frame.uniforms.get(), 0, VK_WHOLE_SIZE};
        const VkDescriptorImageInfo shadow_map = shadow_pass_.descriptor();
        for (const VkDescriptorSetLayoutBinding& binding : bindings) {
            // Vulkan reads whichever of the two pointers suits the type.
            const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                             .dstSet = frame.descriptors,
                                             .dstBinding = binding.binding,
                                             .descriptorCount = 1,
                                             .descriptorType = binding.descriptorType,
                                             .pImageInfo = &shadow_map,
                                             .pBufferInfo = &uniforms};
            vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
        }
    }
}

void ScenePainter::prepare(VkCommandBuffer commands, std::size_t frame, const DrawList& list) {
    FrameData& data = frames_[frame];
    const std::span<const std::byte> instances = std::as_bytes(list.instances());
    if (instances.size() > data.instances.bytes().size()) {
        data.instances = Buffer(device_, 2 * instances.size(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    }
    data.instances.write(instances);
    data.uniforms.write(std::as_bytes(std::span(&list.uniforms(), 1)));

    models_.update(list);

    // These bindings last through both passes.
    VkBuffer buffer = data.instances.get();
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 1, 1, &buffer, &start);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1, &data.descriptors,
                            0, nullptr);
    shadow_pass_.begin(commands);
    draw_batches(commands, list, true);
    vkCmdEndRenderPass(commands);
}

void ScenePainter::paint(VkCommandBuffer commands, const DrawList& list, VkExtent2D extent) const {
    set_viewport(commands, extent);
    draw_batches(commands, list, false);
}

void ScenePainter::bind(VkCommandBuffer commands, const ModelPiece* piece) const {
    if (piece != nullptr) return models_.bind(commands, layout_.get(), *piece);
    VkBuffer buffer = vertices_.get();
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &start);
    vkCmdBindIndexBuffer(commands, indices_.get(), 0, VK_INDEX_TYPE_UINT32);
}

void ScenePainter::draw_batches(VkCommandBuffer commands, const DrawList& list, bool shadows) const {
    Material bound = Material::count;
    const Batch* last = nullptr;
    for (const Batch& batch : list.batches()) {
        if (is_shadow(batch.material) != shadows) continue;
        if (std::exchange(bound, batch.material) != batch.material) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                              pipelines_[static_cast<std::size_t>(bound)].get());
        }
        if (last == nullptr || !share_bindings(last->piece, batch.piece)) bind(commands, batch.piece);
        last = &batch;
        const MeshSet::Range& mesh =
            batch.piece != nullptr ? batch.piece->range : mesh_ranges_[static_cast<std::size_t>(batch.mesh)];
        vkCmdDrawIndexed(commands, mesh.index_count, batch.instance_count, mesh.first_index, 0,
                         batch.first_instance);
    }
}

}  // namespace backstep::client
