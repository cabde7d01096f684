; Every wave reads the second word, which one of them overwrites after a barrier.
; arch: gfx1200
; symptom: asm s_load_b32 s\d+, s\[\d+:\d+\], 0x4\n(?:(?!.*kmcnt).*\n)*\s*s_barrier_signal
; result: 1
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %second = getelementptr i32, ptr addrspace(1) %words, i32 1
  %old = load i32, ptr addrspace(1) %second
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %writes = icmp ult i32 %t, 32
  br i1 %writes, label %writer, label %done

writer:
  store i32 7, ptr addrspace(1) %own
  fence syncscope("wavefront") acq_rel
  br label %done

done:
  %sum = mul i32 %old, %old
  store i32 %sum, ptr addrspace(1) %own
  ret void
}
