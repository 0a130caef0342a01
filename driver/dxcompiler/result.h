// What an operation gives: a status, and blobs by their kind.
#pragma once

#include "driver/dxcompiler/object.h"

#include <map>
#include <string>

namespace hlslc::dxc {

class Result final : public Object<IDxcResult> {
public:
  /// `primary` is what GetResult gives.
  Result(Status status, OutputKind primary) : status(status), primary(primary) {}

  /// Takes over the reference.
  void add(OutputKind kind, IDxcBlob *blob, std::string name = "");

  Status GetStatus(Status *result) override;
  Status GetResult(IDxcBlob **result) override;
  Status GetErrorBuffer(IDxcBlobEncoding **errors) override;
  Bool HasOutput(OutputKind kind) override { return outputs.contains(kind); }
  Status GetOutput(OutputKind kind, const Guid &wanted, void **result, IDxcBlobWide **name) override;
  uint32_t GetNumOutputs() override { return outputs.size(); }
  OutputKind GetOutputByIndex(uint32_t index) override;
  OutputKind PrimaryOutput() override { return primary; }

private:
  struct Output {
    Ref<IDxcBlob> blob;
    std::string name;
  };

  template <typename Interface>
  Status getIfAny(OutputKind kind, Interface **result);

  Status status;
  OutputKind primary;
  std::map<OutputKind, Output> outputs;
};

// The results of the operations that give one object. Each returns a new reference.
IDxcResult *successWith(IDxcBlob *object);
IDxcResult *failureWith(Status status, const std::string &cause);

} // namespace hlslc::dxc
