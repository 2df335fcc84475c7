pkg_check_modules(backstep_enet REQUIRED IMPORTED_TARGET libenet)

backstep_test(runtime
    SOURCES admin_test.cpp asset_cache_test.cpp ban_list_test.cpp files_test.cpp network_test.cpp runtime_test.cpp
    LIBRARIES backstep_runtime backstep_secure_net backstep_test_support PkgConfig::backstep_enet)
