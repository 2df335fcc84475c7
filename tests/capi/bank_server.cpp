#include "capi/bank.hpp"

int main(int argc, char** argv) {
    return backstep_server_main(backstep::testing::new_game(backstep::testing::bank_def()).get(), argc, argv);
}
