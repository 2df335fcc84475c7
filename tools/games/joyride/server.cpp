#include "joyride/joyride.hpp"

int main(int argc, char** argv) {
    return backstep::server_main(joyride::definition(), argc, argv);
}
