find_package(nlohmann_json CONFIG REQUIRED)

backstep_test(model
    SOURCES formats_test.cpp level_test.cpp
    LIBRARIES backstep_scene backstep_model nlohmann_json::nlohmann_json)
