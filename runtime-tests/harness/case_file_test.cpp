#include "runtime-tests/harness/case_file.h"

#include <doctest/doctest.h>

#include <cmath>

#include <cstring>

using namespace hlslc::runtime;

namespace {

std::vector<Case> parse(llvm::StringRef text) { return llvm::cantFail(parseCaseFile(text)); }

std::string errorIn(llvm::StringRef text) { return llvm::toString(parseCaseFile(text).takeError()); }

/// The differences that a case reports when the shader has written these floats to `u0`.
size_t differences(llvm::StringRef text, std::vector<float> written) {
  const Case test = parse(text).front();
  Job job = test.job;
  std::memcpy(job.at({SlotKind::Unordered}).bytes.data(), written.data(), written.size() * sizeof(float));
  return compareResults(test, job).size();
}

} // namespace

TEST_CASE("cases share what comes before the first, and keep their line numbers") {
  const std::vector<Case> cases = parse("shared //! flags -HV 2018\n"
                                        "//! case one\n"
                                        "a //! error first //! warning@+1 second\n"
                                        "//! case and another\n"
                                        "b //! expect u0 int 1\n");
  REQUIRE(cases.size() == 2);
  CHECK(cases[0].diagnostics[0].line == 3);
  CHECK(cases[0].diagnostics[1].line == 4);
  CHECK(cases[1].name == "and another");
  CHECK(cases[1].source == "shared \n\n\n\nb \n\n");
  CHECK(cases[1].flags == std::vector<std::string>{"-HV", "2018"});
  CHECK(!cases[1].expectsError());
}

TEST_CASE("values are packed in order, and outputs start with a marker") {
  Case test = parse("//! t1:2 byte 7*2 int16 -2\n//! t1:2 half 1 0x8000\n//! expect u0 int _").front();
  CHECK(test.job.at({SlotKind::ShaderResource, 1, 2}).bytes ==
        std::vector<uint8_t>{7, 7, 0xfe, 0xff, 0, 0x3c, 0, 0x80});
  CHECK(test.job.at({SlotKind::Unordered}).bytes == std::vector<uint8_t>(4, 0xcd));
}

TEST_CASE("shader tables name the stages, each once, and geometry joins the last instance") {
  Case test =
      parse("//! raygen go record int 7 //! hitgroup any look closest shade //! hitgroup closest shade\n"
            "//! scene t0 triangles opaque 0 0 0  1 0 0  0 1 0\n"
            "//! scene t0 instance id 5 //! scene t0 boxes 0 0 0 1 1 1.5 //! expect u0 int 1")
          .front();
  REQUIRE(test.stages.size() == 3);
  CHECK(test.stages[1].rayStage == Stage::AnyHit);
  CHECK(test.job.tables.generation[0].constants == std::vector<uint8_t>{7, 0, 0, 0});
  CHECK(test.job.tables.hitGroups[1].shader == "shade");
  const std::vector<Instance> &scene = test.job.at({SlotKind::ShaderResource}).scene;
  REQUIRE(scene.size() == 2);
  CHECK(scene[0].geometries[0].isOpaque);
  CHECK(scene[1].id == 5);
  CHECK(scene[1].geometries[0].coordinates.back() == 1.5f);
  CHECK(errorIn("//! scene t0 boxes 0 0 0 1 1") == "1: cannot read the directive at '1'");
  CHECK(errorIn("//! outside ps //! expect u0 int 1") == "1: 'ps' is no stage of the case");
}

TEST_CASE("floats are exact unless a tolerance is given") {
  CHECK(differences("//! expect u0 float 1 nan _ 0", {1, NAN, 5, -0.0f}) == 0);
  CHECK(differences("//! expect u0 float 1 nan inf 2", {1.0000001f, 0, 1e38f, NAN}) == 4);
  CHECK(differences("//! expect u0 float ~0.01 1000 0", {1009, 0.009f}) == 0);
  CHECK(differences("//! expect u0 float ~0.01 1000 0", {1011, 0.011f}) == 2);
  CHECK(differences("//! expect u0 float 1", {}) == 1);
}

TEST_CASE("a mistake in a directive is an error, so that no check is silently lost") {
  CHECK(errorIn("\n//! expetc u0 int 1") == "2: cannot read the directive at 'expetc'");
  CHECK(errorIn("//! expect u0 1") == "1: cannot read the directive at '1'");
  CHECK(errorIn("//! expect u0 byte 256") == "1: cannot read the directive at '256'");
  CHECK(errorIn("//! only spriv") == "1: cannot read the directive at 'spriv'");
  CHECK(errorIn("//! lacks dxli fast") == "1: cannot read the directive at 'dxli'");
  CHECK(errorIn("//! u0 int 1") == "1: the case expects nothing");
}
