pkg_check_modules(GRAPHICS REQUIRED IMPORTED_TARGET imgui stb glfw3 vulkan)
find_path(IMGUI_BACKENDS_DIR imgui_impl_vulkan.h HINTS ${GRAPHICS_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
pkg_check_modules(OPENAL REQUIRED IMPORTED_TARGET openal)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
add_subdirectory(../shaders shaders)

# What decides: input, camera, what to draw and what the graphs hold. No GLFW, Vulkan or ImGui.
backstep_library(client_logic
    diagnoser.cpp options.cpp overlay/field_bits.cpp overlay/graph_list.cpp overlay/history.cpp
    overlay/match_log.cpp overlay/playback.cpp overlay/timeline.cpp overlay/wording.cpp render/backdrop.cpp
    render/draw_list.cpp render/meshes.cpp view/camera.cpp view/input_channel.cpp view/marks.cpp
    view/bodies.cpp view/corrections.cpp view/frame_pacer.cpp view/tick_pair.cpp view/view_channel.cpp
    menu/lan_watch.cpp menu/local_server.cpp menu/showcase.cpp preferences.cpp render/scenery_chunks.cpp view/flair.cpp)
target_include_directories(backstep_client_logic PUBLIC .)
target_link_libraries(backstep_client_logic PUBLIC backstep::arena backstep::runtime fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json)

# What shows it.
backstep_library(client_screen
    bindings.cpp match_screen.cpp overlay/annotations.cpp overlay/canvas.cpp overlay/graphs.cpp overlay/gui.cpp
    overlay/hud.cpp overlay/inspector.cpp overlay/overlay.cpp overlay/panels.cpp overlay/replay_bar.cpp
    overlay/sheet.cpp overlay/spread_graph.cpp overlay/widgets.cpp render/colour_pass.cpp render/device.cpp
    render/gui_painter.cpp render/handle.cpp render/instance.cpp render/picture.cpp render/pipelines.cpp
    render/renderer.cpp render/resources.cpp render/scene_painter.cpp render/shadow_pass.cpp
    overlay/motion_panel.cpp render/swapchain.cpp screen.cpp window.cpp gamepad.cpp menu/main_menu.cpp
    menu/match_menu.cpp menu/menu_parts.cpp menu/settings_page.cpp overlay/scoreboard.cpp)
target_compile_definitions(backstep_client_screen PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(backstep_client_screen SYSTEM PRIVATE "${IMGUI_BACKENDS_DIR}")
target_link_libraries(backstep_client_screen PUBLIC backstep::client_logic PkgConfig::GRAPHICS PRIVATE backstep_shaders)

backstep_library(client_audio audio/cue.cpp audio/mixer.cpp audio/sound.cpp audio/synth.cpp)
target_link_libraries(backstep_client_audio PUBLIC backstep::client_logic PkgConfig::OPENAL PRIVATE ${CMAKE_DL_LIBS})

add_executable(backstep-client lobby.cpp main.cpp play.cpp replay.cpp)
target_link_libraries(backstep-client PRIVATE backstep::client_audio backstep::client_screen backstep::inspect)
