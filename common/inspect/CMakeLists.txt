backstep_library(inspect arena_stage.cpp lab_game.cpp replay_player.cpp)
target_link_libraries(backstep_inspect PUBLIC backstep::arena backstep::runtime)
