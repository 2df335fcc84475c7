#include "render/scene_painter.hpp"

#include "render/pipelines.hpp"

namespace backstep::client {
namespace {

constexpr VkDescriptorType kUniforms = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr VkDescriptorType kMap = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::array<VkDescriptorSetLayoutBinding, 4> kBindings{
    {{0, kUniforms, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT},
     {1, kMap, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
     {2, kMap, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
     {3, kMap, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};

/// Whatever the size of the pane, since occlusion is soft.
VkExtent2D occlusion_extent(const Quality& quality) {
    return quality.rich ? VkExtent2D{1280, 720} : VkExtent2D{1, 1};
}

Material for_shadows(Material material) {
    return is_shadow(material) ? material : Material::count;
}
Material for_depth(Material material) {
    return material >= Material::round && material <= Material::model ? Material::occluder : Material::count;
}
Material for_occlusion(Material material) {
    return material == Material::occlusion ? material : Material::count;
}
Material for_colour(Material material) {
    return material >= Material::round ? material : Material::count;
}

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

ScenePainter::PaneData::PaneData(const Device& device, const Quality& quality)
    : shadow(device, OffscreenPass::Use::shadow, {quality.shadow_map_size, quality.shadow_map_size}),
      depth(device, OffscreenPass::Use::depth, occlusion_extent(quality)),
      occlusion(device, OffscreenPass::Use::occlusion, occlusion_extent(quality)) {}

ScenePainter::ScenePainter(const Device& device, const ColourPass& colour_pass, const Quality& quality)
    : device_(device), quality_(quality), models_(device) {
    const MeshSet meshes = build_meshes();
    vertices_ = buffer_of(device, meshes.vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    indices_ = buffer_of(device, meshes.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    mesh_ranges_ = meshes.ranges;
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = count_of(kBindings),
                                              .pBindings = kBindings.data()};
    set_layout_ = device.get().createDescriptorSetLayoutUnique(set);
    add_pane();

    const std::array<VkDescriptorSetLayout, 2> set_layouts{*set_layout_, models_.set_layout()};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = count_of(set_layouts),
                                            .pSetLayouts = set_layouts.data()};
    layout_ = device.get().createPipelineLayoutUnique(layout);
    const PaneData& pane = panes_.front();
    for (std::size_t i = 0; i < pipelines_.size(); ++i) {
        const auto material = static_cast<Material>(i);
        PipelineSetup setup{device.get(), layout_.get(), colour_pass.get(), colour_pass.samples(),
                            quality.rich};
        if (material < Material::round) {
            setup.pass = (is_shadow(material)              ? pane.shadow
                          : material == Material::occluder ? pane.depth
                                                           : pane.occlusion)
                             .get();
            setup.samples = VK_SAMPLE_COUNT_1_BIT;
        }
        pipelines_[i] = make_pipeline(material, setup);
    }
}

void ScenePainter::add_pane() {
    PaneData& pane = panes_.emplace_back(device_, quality_);
    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{kUniforms, kFramesInFlight}, {kMap, 3 * kFramesInFlight}}};
    pane.pool = make_descriptor_pool(device_, kFramesInFlight, sizes);

    for (FrameData& frame : pane.frames) {
        frame.uniforms = Buffer(device_, sizeof(SceneUniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        frame.descriptors = allocate_descriptors(device_, *pane.pool, *set_layout_);
        const VkDescriptorBufferInfo uniforms{frame.uniforms.get(), 0, VK_WHOLE_SIZE};
        const std::array maps{VkDescriptorImageInfo(), pane.shadow.descriptor(), pane.depth.descriptor(),
                              pane.occlusion.descriptor()};
        for (const VkDescriptorSetLayoutBinding& binding : kBindings) {
            // Vulkan reads whichever of the two pointers suits the type.
            const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                             .dstSet = frame.descriptors,
                                             .dstBinding = binding.binding,
                                             .descriptorCount = 1,
                                             .descriptorType = binding.descriptorType,
                                             .pImageInfo = &maps.at(binding.binding),
                                             .pBufferInfo = &uniforms};
            vkUpdateDescriptorSets(device_.get(), 1, &write, 0, nullptr);
        }
    }
}

void ScenePainter::prepare(VkCommandBuffer commands, std::size_t frame, std::span<const DrawList> lists) {
    while (panes_.size() < lists.size()) add_pane();
    models_.update(lists);
    for (std::size_t pane = 0; pane < lists.size(); ++pane) {
        const DrawList& list = lists[pane];
        FrameData& data = panes_[pane].frames[frame];
        const std::span<const std::byte> instances = std::as_bytes(list.instances());
        if (instances.size() > data.instances.bytes().size()) {
            data.instances = Buffer(device_, 2 * instances.size(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
        }
        data.instances.write(instances);
        data.uniforms.write(std::as_bytes(std::span(&list.uniforms(), 1)));

        bind(commands, data);
        const auto fill = [&](const OffscreenPass& pass, Material (*material_for)(Material)) {
            pass.begin(commands);
            draw_batches(commands, list, material_for);
            vkCmdEndRenderPass(commands);
        };
        fill(panes_[pane].shadow, for_shadows);
        if (!quality_.rich) continue;
        fill(panes_[pane].depth, for_depth);
        fill(panes_[pane].occlusion, for_occlusion);
    }
}

void ScenePainter::paint(VkCommandBuffer commands, std::size_t frame, std::span<const DrawList> lists,
                         std::span<const VkRect2D> areas) const {
    for (std::size_t pane = 0; pane < lists.size(); ++pane) {
        bind(commands, panes_[pane].frames[frame]);
        set_viewport(commands, areas[pane]);
        draw_batches(commands, lists[pane], for_colour);
    }
}

void ScenePainter::bind(VkCommandBuffer commands, const FrameData& data) const {
    VkBuffer buffer = data.instances.get();
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 1, 1, &buffer, &start);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1, &data.descriptors,
                            0, nullptr);
}

void ScenePainter::bind(VkCommandBuffer commands, const ModelPiece* piece) const {
    if (piece != nullptr) return models_.bind(commands, layout_.get(), *piece);
    VkBuffer buffer = vertices_.get();
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &start);
    vkCmdBindIndexBuffer(commands, indices_.get(), 0, VK_INDEX_TYPE_UINT32);
}

void ScenePainter::draw_batches(VkCommandBuffer commands, const DrawList& list,
                                Material (*material_for)(Material)) const {
    Material bound = Material::count;
    const Batch* last = nullptr;
    for (const Batch& batch : list.batches()) {
        const Material material = material_for(batch.material);
        if (material == Material::count) continue;
        if (std::exchange(bound, material) != material) {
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
