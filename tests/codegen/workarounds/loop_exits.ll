; Only instruction selection finds that %result is uniform. Lanes leave the inner loop in different turns.
; arch: gfx90a gfx942
; words: range(64)
; symptom: result x % 4 ^ 5
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  br label %outer
outer:
  %j = phi i32 [0, %entry], [%j.next, %between]
  %carried = phi i32 [%x, %entry], [%again, %between]
  %turns = and i32 %carried, 3
  br label %inner
inner:
  %i = phi i32 [0, %outer], [%i.next, %inner]
  %old = phi i32 [%carried, %outer], [%result, %inner]
  %first = insertelement <2 x i32> zeroinitializer, i32 %old, i32 0
  %second = insertelement <2 x i32> zeroinitializer, i32 %old, i32 1
  %shifted = call <2 x i32> @llvm.fshr(<2 x i32> %first, <2 x i32> %second, <2 x i32> <i32 2, i32 0>)
  %element = extractelement <2 x i32> %shifted, i32 0
  %zero = and i32 %element, 255
  %mixed = xor i32 %zero, %i
  %result = xor i32 %mixed, 5
  %i.next = add i32 %i, 1
  %inner.done = icmp eq i32 %i, %turns
  br i1 %inner.done, label %between, label %inner
between:
  %j.next = add i32 %j, 1
  %again = xor i32 %result, 5
  %limit = and i32 %t, 1
  %outer.done = icmp ugt i32 %j, %limit
  br i1 %outer.done, label %after, label %outer
after:
  %new = add i32 %result, 0
  store i32 %new, ptr addrspace(1) %own
  ret void
}
