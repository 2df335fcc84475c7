// The build names the function through FLIGHT.
#include <cstddef>

namespace backstep::inspect {

void FLIGHT(float* x, float* speed, std::size_t count, float push) {
    for (std::size_t i = 0; i < count; ++i) {
        speed[i] = (speed[i] * 97 / 99 + (push - x[i]) / 7) / 1.01F;
        x[i] += speed[i] / 3;
    }
}

}  // namespace backstep::inspect
