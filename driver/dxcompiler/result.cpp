#include "driver/dxcompiler/result.h"

#include "driver/dxcompiler/blobs.h"

namespace hlslc::dxc {

void Result::add(OutputKind kind, IDxcBlob *blob, std::string name) {
  outputs[kind] = {Ref<IDxcBlob>(blob), std::move(name)};
}

Status Result::GetStatus(Status *result) {
  if (!result)
    return Status::InvalidArgument;
  *result = status;
  return Status::Ok;
}

template <typename Interface>
Status Result::getIfAny(OutputKind kind, Interface **result) {
  return HasOutput(kind) ? GetOutput(kind, Interface::Id, reinterpret_cast<void **>(result), nullptr)
                         : refuse(result, Status::Ok);
}

Status Result::GetResult(IDxcBlob **result) { return getIfAny(primary, result); }

Status Result::GetErrorBuffer(IDxcBlobEncoding **errors) { return getIfAny(OutputKind::Errors, errors); }

Status Result::GetOutput(OutputKind kind, const Guid &wanted, void **result, IDxcBlobWide **name) {
  if (name)
    *name = nullptr;
  auto found = outputs.find(kind);
  if (!result || found == outputs.end())
    return refuse(result, Status::InvalidArgument);
  Status answer = found->second.blob->QueryInterface(wanted, result);
  if (answer == Status::Ok && name && !found->second.name.empty())
    *name = wideBlob(found->second.name);
  return answer;
}

OutputKind Result::GetOutputByIndex(uint32_t index) {
  return index < outputs.size() ? std::next(outputs.begin(), index)->first : OutputKind::None;
}

IDxcResult *successWith(IDxcBlob *object) {
  auto *result = new Result(Status::Ok, object ? OutputKind::Object : OutputKind::None);
  if (object)
    result->add(OutputKind::Object, object);
  result->add(OutputKind::Errors, utf8Blob(""));
  return result;
}

IDxcResult *failureWith(Status status, const std::string &cause) {
  auto *result = new Result(status, OutputKind::None);
  result->add(OutputKind::Errors, utf8Blob("error: " + cause + "\n"));
  return result;
}

} // namespace hlslc::dxc
