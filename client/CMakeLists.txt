foreach(module glfw3 openal stb vulkan)
    pkg_check_modules(backstep_${module} REQUIRED IMPORTED_TARGET ${module})
endforeach()
find_path(IMGUI_BACKENDS_DIR imgui_impl_vulkan.h HINTS ${backstep_imgui_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
add_subdirectory(../shaders shaders)

add_library(backstep_client STATIC
    app/client_main.cpp app/defaults.cpp app/fallback_renderer.cpp app/frame_pacer.cpp app/match_screen.cpp
    app/menu_loop.cpp app/motion_panel.cpp app/options.cpp app/play.cpp app/replay_screen.cpp app/game_window.cpp
    app/desync_marks.cpp app/messenger.cpp app/player_view.cpp app/replayed_desync.cpp app/system_fonts.cpp
    app/window_gui.cpp
    audio/mixer.cpp audio/sound.cpp audio/synth.cpp
    device/gamepad.cpp device/gamepad_mappings.cpp device/instance.cpp device/window.cpp
    hud/annotations.cpp hud/canvas.cpp hud/hud.cpp hud/match_phase.cpp hud/scoreboard.cpp
    input/bindings.cpp input/input_channel.cpp input/key_map.cpp input/key_names.cpp
    menu/attract_mode.cpp menu/lan_watch.cpp menu/local_server.cpp menu/main_menu.cpp menu/match_menu.cpp
    menu/chat_box.cpp menu/host_link.cpp menu/host_page.cpp menu/menu_parts.cpp menu/player_row.cpp
    menu/controls_page.cpp menu/players_page.cpp menu/recordings_page.cpp menu/settings_page.cpp
    render/backdrop.cpp render/colour_pass.cpp render/device.cpp render/draw_list.cpp render/ground_marks.cpp
    render/gui_painter.cpp render/model_store.cpp render/models.cpp
    render/meshes.cpp render/picture.cpp render/pipelines.cpp render/renderer.cpp render/resources.cpp
    render/scene_painter.cpp render/scenery_chunks.cpp render/swapchain.cpp
    render/landscape.cpp render/offscreen_pass.cpp render/surroundings.cpp
    replay/milestones.cpp replay/playback.cpp replay/replay_bar.cpp
    settings/preferences.cpp
    world/body_names.cpp world/camera.cpp world/insight_channel.cpp world/marks.cpp world/split_screen.cpp
    world/sight.cpp world/visual_effects.cpp
    "${BACKSTEP_PLATFORM_DIR}/audio_library.cpp" "${BACKSTEP_PLATFORM_DIR}/font_catalogue.cpp")
target_compile_definitions(backstep_client PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(backstep_client PRIVATE .)
target_include_directories(backstep_client SYSTEM PRIVATE "${IMGUI_BACKENDS_DIR}")
target_link_libraries(backstep_client
    PUBLIC Backstep::overlay
    PRIVATE PkgConfig::backstep_glfw3 PkgConfig::backstep_openal PkgConfig::backstep_stb PkgConfig::backstep_vulkan
            ${CMAKE_DL_LIBS}
            $<BUILD_INTERFACE:backstep_shaders> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(WIN32)
    # A program with the standard client opens no console.
    target_link_options(backstep_client INTERFACE -mwindows)
else()
    pkg_check_modules(backstep_fontconfig REQUIRED IMPORTED_TARGET fontconfig)
    target_link_libraries(backstep_client PRIVATE PkgConfig::backstep_fontconfig)
endif()
