#include "joyride/joyride.hpp"

int main(int argc, char** argv) {
    return backstep::commands_main(joyride::definition(), argc, argv);
}
