#include "render/pipelines.hpp"

#include <cstddef>

#include "shaders.hpp"

namespace backstep::client {
namespace {

using Code = std::span<const std::uint32_t>;

struct Recipe {
    Code vertex;
    Code fragment;  ///< None: it writes depth only.
    bool writes_depth = true;
    bool blends = false;
    VkCullModeFlags cull = VK_CULL_MODE_BACK_BIT;
    bool fading = false;
};

Recipe recipe_for(Material material) {
    using namespace shaders;
    switch (material) {
        // A model's triangles show from both sides.
        case Material::model_shadow: return {shadow_vert, {}, true, false, VK_CULL_MODE_NONE};
        case Material::cut_out_shadow:
            return {cut_out_shadow_vert, cut_out_shadow_frag, true, false, VK_CULL_MODE_NONE};
        case Material::model: return {model_vert, model_frag, true, false, VK_CULL_MODE_NONE};
        case Material::cut_out: return {model_vert, cut_out_frag, true, false, VK_CULL_MODE_NONE};
        case Material::round: return {round_vert, round_frag};
        case Material::flat: return {flat_vert, flat_frag};
        case Material::ground: return {ground_vert, ground_frag};
        case Material::fading_model: return {model_vert, cut_out_frag, true, false, VK_CULL_MODE_NONE, true};
        case Material::fading_round:
            return {round_vert, round_frag, false, true, VK_CULL_MODE_BACK_BIT, true};
        case Material::fading_flat: return {flat_vert, flat_frag, false, true, VK_CULL_MODE_BACK_BIT, true};
        case Material::occluder: return {occluder_vert, {}, true, false, VK_CULL_MODE_NONE};
        case Material::occlusion: return {occlusion_vert, occlusion_frag, false, false, VK_CULL_MODE_NONE};
        case Material::stand: return {stand_vert, stand_frag};
        case Material::land: return {land_vert, backdrop_frag};
        case Material::water: return {water_vert, water_frag, true, false, VK_CULL_MODE_NONE};
        case Material::backdrop: return {backdrop_vert, backdrop_frag, false};
        // A zone shows its inside, so that it is open towards whoever looks at it.
        case Material::zone: return {clear_vert, zone_frag, false, true, VK_CULL_MODE_FRONT_BIT};
        case Material::mark: return {mark_vert, mark_frag, false, true, VK_CULL_MODE_NONE};
        case Material::streak: return {streak_vert, streak_frag, false, true, VK_CULL_MODE_NONE};
        case Material::ghost: return {ghost_vert, ghost_frag, false, true};
        case Material::glass: return {clear_vert, glass_frag, false, true};
        default: return {shadow_vert, {}};
    }
}

vk::UniqueShaderModule make_module(vk::Device device, Code code) {
    if (code.empty()) return {};
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size_bytes(),
                                        .pCode = code.data()};
    return device.createShaderModuleUnique(info);
}

constexpr std::array<VkVertexInputBindingDescription, 2> kBindings{
    {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX},
     {1, sizeof(DrawInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}};

constexpr VkFormat kVec3 = VK_FORMAT_R32G32B32_SFLOAT;
constexpr VkFormat kVec4 = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr std::array<VkVertexInputAttributeDescription, 10> kAttributes{{
    {0, 0, kVec4, offsetof(Vertex, position)},
    {1, 0, kVec3, offsetof(Vertex, normal)},
    {2, 1, kVec4, offsetof(DrawInstance, axis_x)},
    {3, 1, kVec4, offsetof(DrawInstance, axis_y)},
    {4, 1, kVec3, offsetof(DrawInstance, axis_z)},
    {5, 1, kVec3, offsetof(DrawInstance, origin_m)},
    {6, 1, kVec3, offsetof(DrawInstance, colour)},
    {7, 1, VK_FORMAT_R32_SFLOAT, offsetof(DrawInstance, opacity)},
    {8, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(Vertex, colour)},
    {9, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
}};

}  // namespace

vk::UniquePipeline make_pipeline(Material material, const PipelineSetup& setup) {
    const Recipe recipe = recipe_for(material);
    const bool shadow = is_shadow(material);
    const vk::UniqueShaderModule vertex = make_module(setup.device, recipe.vertex);
    const vk::UniqueShaderModule fragment = make_module(setup.device, recipe.fragment);
    const std::array<VkBool32, 2> switches{setup.rich ? VK_TRUE : VK_FALSE,
                                           recipe.fading ? VK_TRUE : VK_FALSE};
    const std::array<VkSpecializationMapEntry, 2> places{
        {{0, 0, sizeof(VkBool32)}, {1, sizeof(VkBool32), sizeof(VkBool32)}}};
    const VkSpecializationInfo constants{count_of(places), places.data(), sizeof switches, switches.data()};
    const auto stage = [&](VkShaderStageFlagBits kind, const vk::UniqueShaderModule& module) {
        return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .stage = kind,
                                               .module = module.get(),
                                               .pName = "main",
                                               .pSpecializationInfo = &constants};
    };
    const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};

    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count_of(kBindings),
        .pVertexBindingDescriptions = kBindings.data(),
        .vertexAttributeDescriptionCount = count_of(kAttributes),
        .pVertexAttributeDescriptions = kAttributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = recipe.cull,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = shadow ? VK_TRUE : VK_FALSE,
        .depthBiasConstantFactor = 2,
        .depthBiasSlopeFactor = 1,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = setup.samples,
        .alphaToCoverageEnable = material == Material::fading_model && setup.rich ? VK_TRUE : VK_FALSE};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = recipe.writes_depth ? VK_TRUE : VK_FALSE,
        .depthCompareOp = shadow ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState blending{
        .blendEnable = recipe.blends ? VK_TRUE : VK_FALSE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                          (recipe.fading ? 0U : VkColorComponentFlags{VK_COLOR_COMPONENT_A_BIT})};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = shadow || material == Material::occluder ? 0U : 1U,
        .pAttachments = &blending};
    const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = count_of(changing),
        .pDynamicStates = changing.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = recipe.fragment.empty() ? 1U : 2U,
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = setup.layout,
                                            .renderPass = setup.pass};
    return setup.device.createGraphicsPipelineUnique(nullptr, info).value;
}

}  // namespace backstep::client
