; The upper word is a sum that wraps. That is no carry out of the 64-bit sum that follows.
; arch: gfx90a gfx1030
; words: [2**32 - 200] * 64
; symptom: result (x + 1000 * t) % 2**32 ^ x + t
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %step = mul i32 %t, 1000
  %opaque = call i32 @llvm.amdgcn.softwqm(i32 %step)
  %upper = add i32 %x, %opaque
  %half = insertelement <2 x i32> poison, i32 %x, i32 0
  %pair = insertelement <2 x i32> %half, i32 %upper, i32 1
  %long = bitcast <2 x i32> %pair to i64
  %small = zext i32 %t to i64
  %sum = add i64 %long, %small
  %wraps = icmp ult i64 %sum, %long
  %halves = bitcast i64 %sum to <2 x i32>
  %low = extractelement <2 x i32> %halves, i32 0
  %high = extractelement <2 x i32> %halves, i32 1
  %mixed = xor i32 %high, %low
  %new = select i1 %wraps, i32 7, i32 %mixed
  store i32 %new, ptr addrspace(1) %own
  ret void
}
