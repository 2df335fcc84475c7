backstep_test(base SOURCES math_test.cpp page_pool_test.cpp paged_table_test.cpp hand_off_test.cpp LIBRARIES backstep_base)
